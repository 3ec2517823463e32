"""Put +, - or * between digits to reach a target, in interview style. Counts: eval() of every expression."""


class Solution:
    def __init__(self, num: str, target: int):
        self.num = num
        self.target = target
        self.state = {"index": 0, "value": 0, "last": 0, "expr": ""}
        self.saved = []

    def candidates(self):
        res = []
        index = self.state["index"]
        for end in range(index + 1, len(self.num) + 1):
            piece = self.num[index:end]
            if len(piece) > 1 and piece.startswith("0"):
                break
            if index == 0:
                res.append(piece)
            else:
                res.extend(op + piece for op in ["+", "-", "*"])
        return res

    def apply(self, token):
        self.saved.append(dict(self.state))
        st = self.state
        cur = int(token.lstrip("+-*"))
        if token[0].isdigit() or token[0] == "+":
            st["value"] += cur
            st["last"] = cur
        elif token[0] == "-":
            st["value"] -= cur
            st["last"] = -cur
        else:
            st["value"] += st["last"] * (cur - 1)
            st["last"] *= cur
        st["index"] += len(str(cur))
        st["expr"] = f"{st['expr']}{token}"

    def undo(self, token):
        self.state = self.saved.pop()

    def is_complete(self):
        return self.state["index"] == len(self.num) and self.state["value"] == self.target

    def snapshot(self):
        return self.state["expr"]


def make():
    return Solution("31415920535", 100)


def small():
    return Solution("10523", 6)


COUNT = 953
SMALL_COUNT = 5
