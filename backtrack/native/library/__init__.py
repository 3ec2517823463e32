"""Python's containers and built-ins, written in the Python that compiles.

    def pop(self, at=-1):
        at = position(at, self.size)        # IndexError, as in Python
        item = self.items[at]
        ...

Nothing here has a type of its own: each call is compiled for the types that reach it, and tests such as
`isinstance` are decided then. To add a method, write it in its model class. `registry` says how a class
or function stands for Python's, and `primitives` lists what they are built on.

A failure with an error class must come exactly where Python raises, since `except` can catch it. Where
Python's behaviour is too odd to copy, `give_up` leaves the node to Python, which is always right.
"""

from . import (
    binary,
    builtins,
    caches,
    combinatorics,
    complexes,
    copying,
    deques,
    dicts,
    engine,
    formatting,
    functions,
    lists,
    mathematics,
    numbers,
    objects,
    ordered,
    ranges,
    sets,
    sorting,
    strings,
    tuples,
)

__all__ = [
    "binary",
    "builtins",
    "caches",
    "combinatorics",
    "complexes",
    "copying",
    "deques",
    "dicts",
    "engine",
    "formatting",
    "functions",
    "lists",
    "mathematics",
    "numbers",
    "objects",
    "ordered",
    "ranges",
    "sets",
    "sorting",
    "strings",
    "tuples",
]
