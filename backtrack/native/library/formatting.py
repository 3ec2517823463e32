"""Values as text: str, repr, bin, format, f-strings, `%` and str.format."""

from typing import Any

from . import strings
from .characters import PRINTABLE, traits
from .primitives import choose, counting, foreign, give_up, low_word, require
from .registry import implements, per_type, raw, shared
from .text import FIRST, space_for

EXACT_DIGITS = 1e15
"""Below this, different whole numbers stay different floats when divided by a power of ten."""


@implements(str)
@per_type
def str_(value: Any = "", encoding: Any = ...) -> Any:
    if encoding is not ...:
        require(isinstance(value, (bytes, bytearray)))
        return value.decode(encoding)
    if isinstance(value, strings.Str):
        return value
    if type(value).__str__ is object.__str__:  # type: ignore[comparison-overlap]
        return repr_(value)
    return _text(value.__str__())


@implements(repr)
@per_type
def repr_(value: Any, /) -> Any:
    if value is None:
        return "None"
    if type(value) is bool:
        return "True" if value else "False"
    if type(value) is int:
        return strings.character(48 + low_word(value)) if 0 <= value <= 9 else decimal(value)
    if type(value) is float:
        return _shortest(value)
    if type(value) is str:
        return _quoted(value)
    if type(value) is list:
        return "[" + _listed(value) + "]"
    if type(value) is tuple:
        return "(" + _listed(value) + (",)" if len(value) == 1 else ")")
    if type(value) is dict:
        return "{" + ", ".join([repr_(key) + ": " + repr_(item) for key, item in value.items()]) + "}"
    return _text(value.__repr__())


def _text(value: Any) -> Any:
    require(isinstance(value, strings.Str))
    return value


@shared
def _listed(items: Any) -> Any:
    text, comma = "", ""
    for item in items:
        text, comma = text + comma + repr_(item), ", "
    return text


@shared
def _quoted(text: Any) -> Any:
    """Escapes are left to Python."""
    for char in text:
        require(traits(char.word) & PRINTABLE and char != "\\" and char != "'")
    return "'" + text + "'"


@shared
def decimal(number: Any) -> Any:
    rest = abs(number)
    end = at = FIRST + 2 + rest.bit_length() * 5 // 16  # 5/16 is a little over log10(2)
    require(end < strings.MAX_DIGITS)
    items = space_for(end - FIRST, 4)
    while at == end or rest:
        quotient, at = rest // 10, at - 1
        items[at], rest = 48 + low_word(rest - quotient * 10), quotient
    items[at - 1] = 45
    at -= number < 0
    return ""._over(items, at, end - at)  # type: ignore[attr-defined]


@shared
@raw
def _in_groups(number: Any, group: int) -> Any:
    """A number that is not negative, with one digit for each group of this many bits."""
    size = max(1, (number.bit_length() + group - 1) // group)
    items = space_for(size)
    for at in counting(0, size):
        digit = low_word(number >> group * (size - 1 - at)) & (1 << group) - 1
        items[FIRST + at] = digit + choose(digit < 10, 48, 87)
    return ""._over(items, FIRST, size)  # type: ignore[attr-defined]


@per_type
def _whole(value: Any) -> Any:
    return +value if isinstance(value, int) else value.__index__()


def _prefixed(value: Any, prefix: str, group: int) -> Any:
    number = _whole(value)
    return ("-" + prefix if number < 0 else prefix) + _in_groups(abs(number), group)


@implements(bin)
def bin_(value: Any, /) -> Any:
    return _prefixed(value, "0b", 1)


def ones(value: Any) -> Any:
    """`bin(value).count("1")`, which is how many people count bits."""
    return _whole(value).bit_count()


@implements(oct)
def oct_(value: Any, /) -> Any:
    return _prefixed(value, "0o", 3)


@implements(hex)
def hex_(value: Any, /) -> Any:
    return _prefixed(value, "0x", 4)


def _is_negative(number: Any) -> bool:
    return (foreign("llvm.copysign", float, 1.0, number) if isinstance(number, float) else number) < 0  # type: ignore[no-any-return]


@shared
def _fixed(size: float, places: int) -> Any:
    """A float that is not negative, rounded as its exact value asks."""
    require(places <= 15)
    scale = float(10**places)
    scaled = size * scale
    require(scaled < EXACT_DIGITS)
    whole = int(scaled)
    rest, lost = scaled - whole, foreign("llvm.fma", float, size, scale, -scaled)
    if rest > 0.5 or rest == 0.5 and (lost > 0 or lost == 0 and whole & 1):
        whole += 1
    text = decimal(whole).zfill(places + 1)
    return text[:-places] + "." + text[-places:] if places else text


@shared
def _shortest(number: float) -> Any:
    """`repr`, unless that has an exponent or more than 15 digits."""
    size, sign, scale = abs(number), "-" if _is_negative(number) else "", 1.0
    if size == 1e999:
        return sign + "inf"
    require(size == 0 or size >= 1e-4)
    for places in counting(1, 16):
        scale *= 10
        if foreign("llvm.floor", float, size * scale + 0.5) / scale == size:
            return sign + _fixed(size, places)
    give_up()


@implements(format)
@per_type
def format_(value: Any, spec: Any = ..., /) -> Any:
    if value is None or type(value) is bool or type(value) is list or type(value) is tuple:
        require(spec is ... or spec == "" or type(value) is bool)
        return str_(value) if spec is ... or spec == "" else _formatted(+value, _text(spec))  # type: ignore[operator]
    if type(value) is int or type(value) is float or type(value) is str:
        return str_(value) if spec is ... else _formatted(value, _text(spec))
    if type(value).__format__ is object.__format__:  # type: ignore[comparison-overlap]
        require(spec is ... or spec == "")
        return str_(value)
    return _text(value.__format__("" if spec is ... else spec))


@shared
def _number_at(text: Any, at: int) -> tuple[int, int]:
    """The digits from here on as a number, or -1 if there are none; and where they end."""
    number = -1
    while at < len(text) and 48 <= text._at(at) <= 57:
        number, at = max(0, number) * 10 + text._at(at) - 48, at + 1
        require(number < 1 << 20)
    return number, at


@shared
def _parsed(spec: Any) -> Any:
    """[[fill]align][sign][#][0][width][.precision][type], with 0 or -1 for what is not given."""
    fill = align = sign = at = 0
    spec += "\0\0"
    if spec[1] in "<>^=":
        fill, at = spec._at(0), 1
        require(fill != 0)
    if spec[at] in "<>^=":
        align, at = spec._at(at), at + 1
    if spec[at] in "+- ":
        sign, at = spec._at(at), at + 1
    prefixed = spec[at] == "#"
    zeros = not fill and spec[at + prefixed] == "0"
    width, at = _number_at(spec, at + prefixed)
    precision = -1
    if spec[at] == ".":
        precision, at = _number_at(spec, at + 1)
        require(precision >= 0)
    require(at == len(spec) - 2 or at == len(spec) - 3 and spec._at(at) != 0)
    return fill or (48 if zeros else 32), align, zeros, sign, prefixed, width, precision, spec[at]


@shared
def _formatted(value: Any, spec: Any) -> Any:
    fill, align, zeros, sign, prefixed, width, precision, kind = _parsed(spec)
    if isinstance(value, str):
        require(kind in "s\0" and not sign and not prefixed and align != 61)
        return _aligned("", value if precision < 0 else value[:precision], width, fill, align or 60)
    front = "-" if _is_negative(value) else chr(sign) if sign and sign != 45 else ""
    if kind == "f":
        require(not prefixed)
        body = _fixed(abs(float(value)), 6 if precision < 0 else precision)
    elif isinstance(value, float):
        require(kind == "\0" and precision < 0 and not prefixed and abs(value) < 1e999)
        body = _shortest(abs(value))
    else:
        require(kind in "dboxX\0" and precision < 0)
        group = 1 if kind == "b" else 3 if kind == "o" else 4 if kind in "xX" else 0
        front += "0" + kind if prefixed and group else ""
        body = _in_groups(abs(value), group) if group else decimal(abs(value))
        body = body.upper() if kind == "X" else body
    return _aligned(front, body, width, fill, align or (61 if zeros else 62))


@shared
def _aligned(front: Any, body: Any, width: int, fill: int, align: int) -> Any:
    lack = max(0, width - len(front) - len(body))
    if chr(align) == "=":
        return front + body._padded(lack, 0, fill)
    left = 0 if chr(align) == "<" else lack if chr(align) == ">" else lack >> 1
    return (front + body)._padded(left, lack - left, fill)


@shared
def filled(template: Any, values: Any) -> Any:
    """`template.format(*values)`, for fields such as {}, {0} and {:>3}."""
    text, low, turn, numbered = "", 0, 0, False
    while (at := template.find("{", low)) >= 0 or template.find("}", low) >= 0:
        close = template.find("}", low)
        brace = close if at < 0 or 0 <= close < at else at
        text += template[low:brace]
        if template[brace : brace + 1] == template[brace + 1 : brace + 2]:
            text, low = text + template[brace], brace + 2
            continue
        require(brace == at and close > at)
        name, _, spec = template[at + 1 : close].partition(":")
        number, end = _number_at(name, 0)
        require(end == len(name) and "{" not in spec and (turn == 0 if name else not numbered))
        numbered, turn = number >= 0, turn + (number < 0)
        require(max(number, turn - 1) < len(values))
        text, low = text + format_(values[max(number, turn - 1)], spec), close + 1
    return text + template[low:]


@shared
def interpolated(template: Any, values: Any) -> Any:
    """`template % values`, for fields such as %s, %-3d, %02x and %.1f."""
    row = values if isinstance(values, tuple) else (values,)
    text, low, turn = "", 0, 0
    while (at := template.find("%", low)) >= 0:
        text += template[low:at]
        low = at + 1
        while low < len(template) and template[low] in "-.0123456789":
            low += 1
        require(low < len(template))
        spec, kind, low = template[at + 1 : low], template[low], low + 1
        if kind == "%" and not spec:
            text += "%"
        else:
            require(turn < len(row))
            text, turn = text + _converted(row[turn], spec, kind), turn + 1
    require(turn == len(row))
    return text + template[low:]


@per_type
def _converted(value: Any, spec: Any, kind: Any) -> Any:
    to_left = spec.startswith("-")
    spec = spec[to_left:]
    require("-" not in spec)
    if kind == "s" or kind == "r":
        return _formatted(
            str_(value) if kind == "s" else _plain_repr(value), ("<" if to_left else ">") + spec.lstrip("0")
        )
    require(type(value) is int or type(value) is bool or type(value) is float)
    require(kind in "dxXof" or kind == "i")
    return _formatted(+value, ("<" + spec.lstrip("0") if to_left else spec) + ("d" if kind == "i" else kind))


@per_type
def _plain_repr(value: Any) -> Any:
    """The template is read at run time, so an object whose repr does not compile must not be refused."""
    if type(value) is str or type(value) is int or type(value) is float:
        return repr_(value)
    give_up()
