"""heapq and bisect. They make the same comparisons as Python's, so ties fall the same way."""

import bisect
import heapq
from typing import Any

from .primitives import counting, index, require
from .registry import implements, raw


@raw
def _rise(heap: Any, top: int, at: int) -> None:
    item = heap[at]
    while at > top:
        parent = (at - 1) >> 1
        if not item < heap[parent]:
            break
        heap[at], heap[parent] = heap[parent], item
        at = parent


@raw
def _sink(heap: Any, top: int) -> None:
    """Down to a leaf along the lesser children, then up to its place."""
    size, at = len(heap), top
    while (child := 2 * at + 1) < size:
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[at], heap[child] = heap[child], heap[at]
        at = child
    _rise(heap, top, at)


@implements(heapq.heappush)
def heappush(heap: Any, item: Any) -> None:
    require(isinstance(heap, list))
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


@implements(heapq.heappop)
def heappop(heap: Any) -> Any:
    require(isinstance(heap, list))
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


@implements(heapq.heapreplace)
def heapreplace(heap: Any, item: Any) -> Any:
    require(isinstance(heap, list))
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@implements(heapq.heappushpop)
def heappushpop(heap: Any, item: Any) -> Any:
    require(isinstance(heap, list))
    return heapreplace(heap, item) if heap and heap[0] < item else item


@implements(heapq.heapify)
def heapify(heap: Any) -> None:
    require(isinstance(heap, list))
    parents = len(heap) >> 1
    for done in counting(0, parents):
        _sink(heap, parents - 1 - done)


@implements(heapq.nsmallest)
def nsmallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[:n] if index(n) > 0 else []


@implements(heapq.nlargest)
def nlargest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[:n] if index(n) > 0 else []


def _search(a: Any, x: Any, lo: Any, hi: Any, key: Any, right: bool) -> int:
    low = index(lo)
    require(low >= 0, ValueError)
    high = len(a) if hi is None or index(hi) == -1 else index(hi)
    while low < high:
        middle = (low + high) >> 1
        item = a[middle] if key is None else key(a[middle])
        if x < item if right else not item < x:
            high = middle
        else:
            low = middle + 1
    return low


@implements(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, False)


@implements(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, True)


@implements(bisect.insort_left)
def insort_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, False), x)


@implements(bisect.insort_right)
def insort_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, True), x)
