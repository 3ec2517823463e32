"""Duty rotas under a list of rule objects, as business code has them. Counts: a memoized count by day."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Nurse:
    name: str
    skills: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Shift:
    day: int
    kind: str
    needs: str | None = None


@dataclass
class Roster:
    assigned: dict[Shift, Nurse] = field(default_factory=dict)
    by_nurse: defaultdict[str, list[Shift]] = field(default_factory=lambda: defaultdict(list))
    nights: Counter[str] = field(default_factory=Counter)


class Rule(ABC):
    @abstractmethod
    def allows(self, roster: Roster, nurse: Nurse, shift: Shift) -> bool: ...


class Qualified(Rule):
    def allows(self, roster, nurse, shift):
        return shift.needs is None or shift.needs in nurse.skills


class OneShiftADay(Rule):
    def allows(self, roster, nurse, shift):
        return not any(other.day == shift.day for other in roster.by_nurse[nurse.name])


class RestAfterNights(OneShiftADay):
    def allows(self, roster, nurse, shift):
        if not super().allows(roster, nurse, shift):
            return False
        return roster.assigned.get(Shift(shift.day - 1, "night", "icu")) != nurse


class Workload(Rule):
    max_nights = 2

    def __init__(self, max_shifts):
        self.max_shifts = max_shifts

    def allows(self, roster, nurse, shift):
        if shift.kind == "night" and roster.nights[nurse.name] >= self.max_nights:
            return False
        return len(roster.by_nurse[nurse.name]) < self.max_shifts


class Scheduler:
    def __init__(self, staff, shifts, rules):
        self.staff, self.shifts, self.rules = staff, shifts, rules
        self.roster = Roster()

    @property
    def open_shift(self):
        return self.shifts[len(self.roster.assigned)]

    def candidates(self):
        shift = self.open_shift
        able = [n for n in self.staff if all(rule.allows(self.roster, n, shift) for rule in self.rules)]
        return sorted(able, key=lambda nurse: (len(self.roster.by_nurse[nurse.name]), nurse.name))

    def apply(self, nurse):
        shift = self.open_shift
        self.roster.assigned[shift] = nurse
        self.roster.by_nurse[nurse.name].append(shift)
        if shift.kind == "night":
            self.roster.nights[nurse.name] += 1

    def undo(self, nurse):
        shift, _ = self.roster.assigned.popitem()
        self.roster.by_nurse[nurse.name].remove(shift)
        if shift.kind == "night":
            self.roster.nights[nurse.name] -= 1

    def is_complete(self):
        return len(self.roster.assigned) == len(self.shifts)


def ward(days, max_shifts):
    icu = frozenset({"icu"})
    staff = [Nurse("A", icu), Nurse("B", icu), Nurse("C", icu), Nurse("D", icu), Nurse("E")]
    shifts = [s for day in range(days) for s in (Shift(day, "day"), Shift(day, "night", "icu"))]
    return Scheduler(staff, shifts, [Qualified(), RestAfterNights(), Workload(max_shifts)])


def make():
    return ward(days=5, max_shifts=3)


def small():
    return ward(days=2, max_shifts=1)


COUNT = 75120
SMALL_COUNT = 72
