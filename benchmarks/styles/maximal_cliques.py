"""Maximal cliques by Bron-Kerbosch with pivoting, on big-integer bitsets. Counts: networkx.find_cliques."""


def bits(x):
    while x:
        b = x & -x
        yield b.bit_length() - 1
        x ^= b


class BK:
    def __init__(s, n, edge):
        s.g = [sum(1 << j for j in range(n) if i != j and edge(i, j)) for i in range(n)]
        s.st = [((1 << n) - 1, 0)]

    def candidates(s):
        P, X = s.st[-1]
        u = max(bits(P | X), key=lambda v: (P & s.g[v]).bit_count())
        out = []
        for v in bits(P & ~s.g[u]):
            out += [(P & s.g[v], X & s.g[v])]
            P &= ~(1 << v)
            X |= 1 << v
        return out

    def apply(s, m):
        s.st.append(m)

    def undo(s, m):
        s.st.pop()

    def is_complete(s):
        return s.st[-1] == (0, 0)


def residues(p, k):
    r = {pow(x, k, p) for x in range(1, p)}
    return BK(p, lambda i, j: (i - j) % p in r)


def make():
    return residues(379, 3)


def small():
    return residues(73, 3)


COUNT = 310401
SMALL_COUNT = 1460
