"""bytes and bytearray in machine code, against CPython."""

from itertools import product

import pytest
from differential import agree

DATA = [b"", b"a", b"\xff", b"abcab", b" A\xe9\x00\xa0", b"42"]


def read(data):
    found = data.count(b"a"), data.find(98), 255 in data, b"ab" in data, data.startswith(b"a")
    kinds = data.isalpha(), data.isdigit(), data.isupper(), data.isspace()
    return (
        len(data),
        list(data),
        data[1:],
        data[::-1],
        data + b"!",
        data * 2,
        data.replace(b"a", b""),
        found,
        kinds,
    )


@pytest.mark.parametrize("cls", [bytes, bytearray])
def test_reading(cls):
    agree(read, *product(map(cls, DATA)))


def test_bytes_as_text():
    agree(lambda b: (b.strip(), b.split(b"b"), b.join([b"x", b])), *product(map(bytearray, DATA)))
    agree(
        lambda b: (b.upper(), b.strip(), b.split(b"b"), b"-".join([b, b]), (b + b).__hash__()), *product(DATA)
    )
    agree(lambda s: (s.encode(), s.encode().decode(), int(s.encode()), s.encode() == s), ("1",), ("23",))
    agree(lambda s: s.encode().decode("latin-1"), ("é",), in_python=True)


def test_the_two_classes_mix():
    agree(lambda a, b: (a == b, b == a, a < b, a + b, b + a, a in b), *product(DATA, map(bytearray, DATA)))


def test_making():
    def make(items):
        return (
            bytes(items),
            bytearray(items),
            bytes(n for n in items),
            bytes(len(items)),
            bytes(bytearray(items)),
        )

    agree(make, ([],), ([7],), ([0, 128, 255],))


def test_changing_a_bytearray():
    def change(data):
        before, copy = bytes(data), data.copy()
        data.extend(range(200, 256))
        data += b"xyz"
        data[0] = 255
        data[1:3] = b"hello"
        data.insert(2, 9)
        data.append(data.pop(0))
        del data[-5:-3]
        data.remove(104)
        data.reverse()
        data.extend(data)
        return before, copy

    agree(change, *product(map(bytearray, DATA)))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda b: b.append(256),
        lambda b: b[3],
        lambda b: sum([b], b),
        lambda b: bytes([-1]),
        lambda b: "a" in b,
        lambda b: b.extend("a"),
    ],
)
def test_mistakes_raise_what_python_raises(mistake):
    agree(mistake, (bytearray(b"abc"),))
