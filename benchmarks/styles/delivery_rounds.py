"""Round trips that fit a van's range, with complex numbers as places. Counts: every permutation measured."""

import math
from itertools import pairwise


def length(route):
    return sum(abs(b - a) for a, b in pairwise(route))


class Rounds:
    def __init__(self, depot, customers, reach):
        self.route = [depot]
        self.todo = set(customers)
        self.reach = reach
        self.shortest = {"km": math.inf, "route": None}

    def candidates(self):
        here = self.route[-1]
        distance = {stop: math.hypot(stop.real - here.real, stop.imag - here.imag) for stop in self.todo}
        return sorted(distance, key=distance.get)

    def apply(self, stop):
        self.todo -= {stop}
        self.route.append(stop)

    def undo(self, stop):
        self.todo |= {self.route.pop()}

    def is_dead_end(self):
        depot, here = self.route[0], self.route[-1]
        detour = max((abs(stop - here) + abs(depot - stop) for stop in self.todo), default=abs(depot - here))
        return length(self.route) + detour > self.reach

    def is_complete(self):
        if self.todo:
            return False
        km = round(length(self.route + self.route[:1]), 3)
        if km < self.shortest["km"]:
            self.shortest.update(km=km, route=self.route.copy())
        return True


TOWN = [2 + 7j, 5 + 1j, 9 + 4j, 6.5 + 8j, 1 + 3j, 8 + 0.5j, 4 + 4.5j, 10 + 9j, 3 + 10j, 7 + 5j]


def make():
    return Rounds(0j, TOWN, reach=52.0)


def small():
    return Rounds(0j, TOWN[:5], reach=34.0)


COUNT = 11938
SMALL_COUNT = 18
