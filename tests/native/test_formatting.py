"""Values as text in machine code, against CPython."""

from itertools import product

import pytest
from differential import agree

INTEGERS = [0, 5, 10, -1, -42, 255, 2**62, -(2**62)]
FLOATS = [0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 0.1, -2.675, 1.005, 1234.5678, 1e-4, -0.001, 1e10]


def test_integers_in_every_base():
    agree(lambda n: (str(n), bin(n), oct(n), hex(n), bin(n).count("1")), *product(INTEGERS))
    agree(lambda n: (str(n), bin(n), hex(n), bin(n).count("1")), (-(2**63),), (3**100,))
    agree(lambda n: (str(n), str(n - 1), str(-n)), *[(10**k,) for k in range(38)])


def test_str_and_repr():
    values = [None, True, -7, 2.5, "é", [1, [2]], (), ("a",), (1, "b", None)]
    agree(lambda value: (str(value), repr(value), f"<{value}|{value!r}>"), *product(values))
    agree(lambda x: str(x), *product([*FLOATS, float("inf")]))
    agree(lambda x: repr(x), *product([0.1 + 0.2, 1e16, 1e-5, "it's", "a\n"]), in_python=True)


class Named:
    def __repr__(self):
        return "Named()"


def test_an_objects_own_text():
    agree(lambda thing: f"{thing} {[thing]}", (Named(),))


def test_specs():
    specs = ["", "d", "5", "<5", "^6", "*>7d", "+", " ", "05", "08b", "#x", "#06X", "=+6", "<05", "o", "0<4"]
    agree(lambda n, spec: format(n, spec), *product([*INTEGERS, True], specs))
    specs = ["", ".0f", ".2f", "f", "+08.1f", ">9"]
    agree(lambda x, spec: format(x, spec), *product(FLOATS[:-1], specs))
    agree(
        lambda s, spec: format(s, spec), *product(["", "é", "abc"], ["", "s", "4", ">4", "-^6", ".2", "05"])
    )
    agree(lambda n, width: f"{n:0{width}b}", (5, 8), (5, 1))


@pytest.mark.parametrize("value", [1234567, 1.5, "a", None])
def test_other_specs_are_left_to_python(value):
    agree(lambda x, spec: format(x, spec), *product([value], ["", ",", "e", "c", "s"]), in_python=True)


def test_templates():
    templates = ["", "{}{}", "{1}-{0:>3}", "{{{}}}", "a}}b", "{:02d}:{}"]
    agree(lambda template: template.format(7, "x"), *product(templates))
    templates = ["%s%s", "%r%4r", "%d-%3s", "%-3d|%-3s|", "%03x%%%s", "%.1f %.0s"]
    agree(lambda template: template % (27, "x"), *product(templates))


@pytest.mark.parametrize("template", ["{", "}", "{}{0}", "{0}{}", "{2}", "{a}", "%", "%s", "%d%d", "%s%s%s"])
def test_bad_templates(template):
    agree(lambda text: text % (7, "x") if "%" in text else text.format(7, "x"), (template,))
