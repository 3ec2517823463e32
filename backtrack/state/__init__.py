"""A problem's state as a value: capture it, compare it, put it back.

before = State(problem)
...                                     # search
for left in before.residue():           # what changed, without what is harmless on its face
    print(left.attribute, left)
before.restore()
"""

from .capture import State
from .difference import Difference, scratch_of
from .values import alike, frozen

__all__ = ["Difference", "State", "alike", "frozen", "scratch_of"]
