"""str in machine code, against CPython."""

from itertools import product

import pytest
from differential import agree

import backtrack

ASCII = [
    "",
    "a",
    "B",
    "7",
    " ",
    "ab",
    "aaa",
    "abcab",
    " a b  c ",
    "Hello, World",
    "42",
    "-5",
    "a\0b",
    "x\ty\n",
]
EUROPEAN = ["é", "Ällä", "жук", "Ωμέγα", "²", "\xa0x\x85", "ǅ"]
TEXTS = [*ASCII, *EUROPEAN, "€", "漢字", "a😀b", "😀", "\ud800", "\ud83d\ude00"]
PARTS = ["", "a", "b", "ab", "aa", " ", "ll", "😀"]
BOUNDS = [None, -100, -2, -1, 0, 1, 3, 100]


def rows(*columns):
    return list(product(*columns))


def test_strings_go_in_and_come_out_unchanged():
    agree(lambda s: (s, len(s), bool(s), list(s), list(reversed(s)), [ord(c) for c in s]), *rows(TEXTS))


def test_indexing_and_slicing():
    agree(lambda s, i: (s[i], s[i] == "a", s[i][0]), *[(s, i) for s in TEXTS for i in range(-len(s), len(s))])
    agree(lambda s, i, j: (s[i:j], s[i:j:2], s[i:j:-1], s[i:j][1:]), *rows(TEXTS[::3], BOUNDS, BOUNDS))


def test_comparing():
    def compare(a, b):
        return a == b, a != b, a < b, a <= b, a > b, a >= b, a[:1] == b[:1], a + "" == b[:], a == 1, a == "ab"

    agree(compare, *rows(TEXTS, TEXTS))


def test_a_string_that_grows_in_place_leaves_the_others_alone():
    def grow(start, more):
        made = [start]
        for part in more:
            made += [made[-1] + part, made[-1] + "|", made[-1][:-1] + part, made[-1] + made[-1][:2]]
            made.append(made[-4])
        return made

    agree(grow, *rows(TEXTS[::2], [PARTS]))


def test_joining_and_repeating():
    def build(s, n):
        return (
            s * n,
            n * s,
            s.join(["x", s, ""]),
            "".join(c for c in s),
            s.join("abc"),
            s.join(()),
            s.join([s]),
        )

    agree(build, *rows(TEXTS, [-1, 0, 1, 3]))


def test_searching():
    def look(s, part, i, j):
        edges = s.startswith(part, i, j), s.endswith(part, i, j), s.startswith((part, "H"))
        return part in s, s.find(part, i, j), s.rfind(part, i, j), s.count(part, i, j), edges

    agree(look, *rows(["", "a", "aaa", "abcab", "a😀b"], PARTS, BOUNDS, BOUNDS))


def test_replacing_and_stripping():
    def edit(s, part, n):
        stripped = s.strip(), s.lstrip(part), s.rstrip(part), s.removeprefix(part), s.removesuffix(part)
        return s.replace(part, "xy", n), s.replace(part, ""), stripped

    agree(edit, *rows(TEXTS, PARTS, [-1, 0, 1, 2]))


def test_splitting():
    def cut(s, sep, n):
        return (
            s.split(),
            s.split(None, n),
            s.split(sep, n),
            s.rsplit(sep, n),
            s.partition(sep),
            s.rpartition(sep),
        )

    agree(cut, *rows(TEXTS, PARTS[1:], [-1, 0, 1]))
    agree(lambda s: s.splitlines(), *rows(["", "\n", "a\nb", "a\n\nb\n"]))


def test_padding():
    agree(
        lambda s, n: (s.ljust(n), s.rjust(n, "é"), s.center(n, "*"), s.zfill(n)), *rows(TEXTS, [-1, 2, 5, 6])
    )


def kinds(s):
    digits = s.isdigit(), s.isdecimal(), s.isnumeric(), s.isalnum()
    return digits, s.isalpha(), s.islower(), s.isupper(), s.isspace(), s.isascii(), s.isprintable()


def cases(s):
    return s.upper(), s.lower(), s.swapcase(), s.title(), s.capitalize()


def test_kinds_of_character_and_case():
    agree(kinds, *rows(ASCII + EUROPEAN + [chr(code) for code in range(0x530)]))
    agree(cases, *rows(ASCII + EUROPEAN))


def test_what_needs_all_of_unicode_is_still_right():
    odd = rows(["ß", "ΟΔΟΣ", "İ", "漢", "٣", "ﬁ", "\u2003a\u3000", "a\rb\u2028c"])
    agree(lambda s: (kinds(s), cases(s), s.split(), s.splitlines()), *odd, in_python=True)


def test_hashes_are_pythons():
    agree(lambda s: (s.__hash__(), (s + s).__hash__(), s[1:].__hash__(), s[:1].__hash__()), *rows(TEXTS))


def test_chr_and_methods_as_functions():
    agree(lambda n: chr(n) + chr(n + 1), *rows([0, 65, 255, 0x20AC, 0xD800, 0x10FFFE]))
    agree(lambda s: (list(map(str.upper, s)), sorted(s), max(s), "".join(filter(str.isdigit, s))), ("b2a1",))


def test_zipping_what_may_not_be_a_string():
    agree(lambda s: s and list(zip(s, s[1:] if isinstance(s, str) else s)), ("abc",), (None,), ({1: 2},))


def test_reading_integers():
    def read(s):
        try:
            return int(s)
        except ValueError:
            return None

    agree(read, *rows(["7", "007", "-12", "+3", " 4\n", "", "-", "x", "1 2", "1.5", "--1", "9" * 30]))
    agree(read, *rows(["1_0", "_1", "٣", "\x1c1", "1\0"]), in_python=True)
    agree(lambda s, base: int(s, base), ("101", 2), ("-fF", 16), ("z", 36))
    agree(lambda s, base: int(s, base), ("0x1f", 16), ("0b1", 0), ("2", 2), in_python=True)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda s: s[5],
        lambda s: s + 1,
        lambda s: s < 1,
        lambda s: 1 in s,
        lambda s: s.index("z"),
        lambda s: s.split(""),
        lambda s: s.join([1]),
        lambda s: ord(s),
        lambda s: chr(-len(s)),
    ],
)
def test_mistakes_raise_what_python_raises(mistake):
    agree(mistake, ("abc",))


class Brackets:
    def __init__(self, pairs):
        self.pairs, self.text = pairs, ""

    def candidates(self):
        opened = self.text.count("⟨")
        return "⟨" * (opened < self.pairs) + "⟩" * (len(self.text) < 2 * opened)

    def apply(self, char):
        self.text += char

    def undo(self, char):
        self.text = self.text[:-1]

    def is_complete(self):
        return len(self.text) == 2 * self.pairs

    def snapshot(self):
        return self.text


def test_texts_survive_collections():
    found = backtrack.all_solutions(Brackets(10), backend="native")
    assert len(found) == 16796  # the tenth Catalan number
    assert found == backtrack.all_solutions(Brackets(10), backend="python")
