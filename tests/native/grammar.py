"""Well-typed Python, as templates by type.

`$int` is any expression of that type, `$int@v` one that may also use the int variable v, and `#int` a
place that holds one. Each line is one template, and ` ¦ ` separates several on a line.
"""

import re


def _table(text):
    parts = re.split(r"^(\w+):", text, flags=re.M)[1:]
    return {kind: re.split(r"\s*(?:\n|¦)\s*", body.strip()) for kind, body in zip(parts[::2], parts[1::2])}


PLACES = _table("""
int: self.a ¦ self.b ¦ self.node.value ¦ Puzzle.shared
wide: self.mask
float: self.x
bool: self.flag
maybe: self.maybe
mixed: self.mixed
list: self.xs ¦ self.ys ¦ self.alias ¦ self.node.items
grid: self.grid
tuple: self.row
pair: self.at
pairs: self.pairs
str: self.text
set: self.seen ¦ self.other
cells: self.cells
frozen: self.frozen
dict: self.table
names: self.names
lists: self.groups
counter: self.tally
deque: self.queue
bytes: self.data
""")

LEAVES = _table("""
int: 0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ -4 ¦ 7 ¦ 10 ¦ 65 ¦ k ¦ k ¦ k ¦ self.n ¦ len(self.path) ¦ LIMIT
wide: 2**62 ¦ -2**63 ¦ 2**64 + 1 ¦ k ¦ 0xFFFFFFFFFFFFFFFF
float: 0.5 ¦ -0.0 ¦ 1.0 ¦ 0.1 ¦ -2.75 ¦ 1e17 ¦ k / 3
bool: True ¦ False ¦ k % 2 == 0 ¦ k > 1
maybe: None ¦ k
mixed: k ¦ 1.0 ¦ True ¦ 1 ¦ k / 2
list: [] ¦ [k, 1, k] ¦ self.path ¦ PRIMES
grid: [[k], []]
tuple: () ¦ (k,) ¦ (1, k, 2)
pair: (k, 1) ¦ (0, -k)
pairs: [(0, 1), (k, 0)]
str: "" ¦ "a" ¦ "ab c" ¦ "é∑😀" ¦ "12" ¦ WORDS[k % 4]
set: set() ¦ {k, 8, 0} ¦ {1, 2, 3}
cells: {(k, 1)}
frozen: frozenset() ¦ frozenset((k, 2))
dict: {} ¦ {k: 1, 2: k}
names: {"a": k}
lists: defaultdict(list)
counter: Counter()
deque: deque() ¦ deque([k, 2], maxlen=3)
bytes: bytearray(b"ab") ¦ bytearray(3)
each: range(k % 5) ¦ self.xs ¦ self.path ¦ range(self.n) ¦ (3, k, 1)
point: Point(k, 2)
way: Way.UP ¦ self.way
""")

FORMS = _table("""
int: $int + $int ¦ $int - $int ¦ $int * $int ¦ $int // ($int or 1) ¦ $int % ($int or 3) ¦ $int // $int ¦ -$int
    $int & $int ¦ $int | $int ¦ $int ^ $int ¦ ~$int ¦ $int << $int % 5 ¦ $int >> $int % 70
    $int ** ($int % 3)
    abs($int) ¦ min($int, $int) ¦ max($int, $int, $int) ¦ $int if $bool else $int ¦ $int or $int
    $bool + $bool
    $wide % 1009 ¦ $wide.bit_length() ¦ $wide.bit_count() ¦ $wide & 255 ¦ int($float) % 99
    round($float) % 99
    len($list) ¦ $list[$int] ¦ ($list + [0])[-1] ¦ $list.count($int) ¦ $list.index($int)
    $grid[$int % 2][$int % 2]
    sum($each) ¦ max($each, default=$int) ¦ min($each, key=lambda v: $int@v, default=0)
    next(iter($each), -1)
    $tuple[$int] ¦ len($tuple) ¦ $pair[$int % 2] ¦ $pair[0] ¦ $point.x ¦ $point.size() ¦ $maybe or 0
    $way + $int ¦ $way.value ¦ PRIMES[$way] ¦ self.node.total ¦ self.node.depth()
    (lambda v, w=$int: $int@v@w)($int)
    len($str) ¦ $str.count($str) ¦ $str.find($str) ¦ ord(($str + "z")[0]) ¦ int($str) ¦ int(str($int))
    len($set) ¦ len($cells) ¦ len($frozen) ¦ $dict[$int] ¦ $dict.get($int, $int) ¦ $names.get($str, 0)
    len($dict)
    $counter[$int] ¦ len($deque) ¦ $deque[$int % 2] ¦ $bytes[$int % 2] ¦ len($lists[$int % 3])
    math.gcd($int, $int) ¦ math.isqrt(abs($int)) ¦ math.comb($int % 9, $int % 4) ¦ math.floor($float) % 99
    reduce(operator.xor, $each, 0) ¦ bisect.bisect(sorted($each), $int) ¦ triangle($int % 9) ¦ kind($mixed)
    self.bump($int) ¦ self.cached($int % 6) ¦ cached_fib($int % 12) ¦ self.scale($int) ¦ shape($tuple)
    length(self.link) ¦ hash(($int, $float)) % 99 ¦ partial(max, $int)($int) ¦ self.cached(v=$int % 3)
wide: $int ¦ $wide + $wide ¦ $wide - $int ¦ $wide * $int ¦ $wide | 1 << $int % 150
    $wide & ~(1 << $int % 150)
    $wide ^ $wide ¦ $wide & -$wide ¦ $wide >> $int % 80 ¦ $wide // ($int or 5) ¦ $wide % ($wide or 7)
    3 ** ($int % 50)
float: $float + $float ¦ $float * $int ¦ $int / ($int or 2) ¦ $float / $float ¦ $float // 0.3 ¦ $float % -1.5
    -$float ¦ abs($float) ** 0.5 ¦ float($int) ¦ math.hypot($int, $float) ¦ round($float, $int % 3)
    sum(($float@v for v in $each), 0.0) ¦ min($float, math.inf) ¦ abs(complex($int, $float))
bool: $int < $int ¦ $int == $int ¦ $int != $int ¦ $int <= $int < $int ¦ $mixed == $mixed ¦ $float >= $int
    $wide > $wide ¦ not $bool ¦ $bool and $bool ¦ $bool or $bool ¦ $bool ^ $bool ¦ bool($list)
    #maybe is None
    $int in $list ¦ $int not in $each ¦ $list == $list ¦ $list < $list ¦ $tuple <= $tuple ¦ $pair in $pairs
    any($bool@v for v in $each) ¦ all($bool@v for v in $each) ¦ isinstance($mixed, int) ¦ #list is #list
    $str < $str ¦ $str == $str ¦ $str in $str ¦ $str.startswith($str) ¦ $str.isdigit() ¦ $way == $int
    $mixed in $set ¦ $set <= $set ¦ $set == $frozen ¦ $set.isdisjoint($each) ¦ $pair in $cells ¦ $int in $dict
    $dict == $dict ¦ $str in $names ¦ $point < $point ¦ $way is Way.UP
maybe: $int if $bool else None ¦ next((v for v in $each if $bool@v), None) ¦ $dict.get($int)
    max($each, default=None)
mixed: $int ¦ $float ¦ $bool ¦ $mixed + $mixed ¦ max($mixed, $mixed) ¦ $mixed and $mixed ¦ 2 ** ($int % 5 - 2)
list: list($each) ¦ [$int@v for v in $each] ¦ [v for v in $each if $bool@v] ¦ [$int, *$each] ¦ $list + $list
    [$int@v@w for v in $each for w in range(v % 3)] ¦ $list[$int:$int] ¦ $list[::$int or -1]
    $list * ($int % 3)
    sorted($each) ¦ sorted($each, key=lambda v: $int@v, reverse=$bool) ¦ $list if $bool else $list ¦ $grid[0]
    $list.copy() ¦ [$int@v@w for v, w in $pairs] ¦ heapq.nsmallest(2, $each) ¦ $lists[$int % 3] ¦ $list or [1]
grid: [$list, $list] ¦ [$list@v for v in range(2)] ¦ [$list] * 2 ¦ [list(row) for row in zip(*$grid)]
    copy.deepcopy($grid) ¦ [row[:] for row in $grid] ¦ sorted($grid) ¦ [list(g) for _, g in groupby($each)]
tuple: tuple($each) ¦ $tuple + ($int,) ¦ $tuple[$int:] ¦ $pair ¦ (*$tuple, $int) ¦ $tuple * 2
    $tuple if $bool else ()
pair: ($int, $int) ¦ divmod($int, 3) ¦ $pair[::-1] ¦ max($pairs, default=(0, 0)) ¦ min($pair, $pair)
pairs: list(zip($each, $each)) ¦ list(enumerate($each, $int)) ¦ list(pairwise($each)) ¦ list($dict.items())
    list(islice(combinations($each, 2), 6)) ¦ list(islice(product($each, $each), 7)) ¦ sorted($cells)
    list($cells)
    sorted($pairs, key=operator.itemgetter(1)) ¦ $counter.most_common(2)
    list(islice(permutations($each, 2), 5))
each: iter($each) ¦ (v - w for v, w in zip($each, $each)) ¦ takewhile(lambda v: $bool@v, $each)
    tee($each)[1]
    $list ¦ $list ¦ $list ¦ $tuple ¦ $set ¦ $frozen ¦ $dict ¦ $dict.values() ¦ $deque ¦ $bytes
    reversed($list)
    range($int % 7) ¦ range($int % 9, $int % 4, -2) ¦ ($int@v for v in $each) ¦ (v for v in $each if $bool@v)
    map(lambda v: $int@v, $each) ¦ filter(None, $each) ¦ chain($each, $each) ¦ accumulate($each)
    islice($each, $int % 3, 5) ¦ self.walk($int % 4) ¦ self.steps($int) ¦ differences($each)
str: $str + $str ¦ $str[$int:$int] ¦ $str[::-1] ¦ $str[$int] ¦ $str * ($int % 3) ¦ str($int)
    f"{$int}:{#str}"
    $str.join(map(str, $each)) ¦ "".join(sorted($str)) ¦ $str.replace($str, $str) ¦ $str.strip()
    $str.upper()
    chr(97 + $int % 26) ¦ max($str, $str) ¦ bin($int) ¦ "-".join($str.split()) ¦ $way.name
set: set($each) ¦ {$int@v for v in $each} ¦ $set | $set ¦ $set & $set ¦ $set - $set ¦ $set ^ $set
    $set.copy()
    {$int, $int} ¦ $set.union($each) ¦ $set.difference($each) ¦ $dict.keys() & $set
cells: set($pairs) ¦ $cells | {$pair} ¦ $cells - {$pair} ¦ {(w, v) for v, w in $cells}
frozen: frozenset($each) ¦ $frozen | $set ¦ $frozen - {$int}
dict: {v: $int@v for v in $each} ¦ dict($pairs) ¦ {**$dict, $int: $int} ¦ dict.fromkeys($each, 0)
    $dict.copy()
names: {$str: $int, $str: $int} ¦ {c: k for c in $str} ¦ $names | $names
counter: Counter($each) ¦ $counter + $counter ¦ $counter - $counter
deque: deque($each)
bytes: bytearray(v % 256 for v in $each) ¦ $bytes[1:] + b"x"
point: Point($int, $int) ¦ $point._replace(y=$int) ¦ Point(*$pair)
way: Way($int % 3) ¦ list(Way)[$int % 3]
""")

STATEMENTS = _table("""
statement: #int = $int % 1009 ¦ #int += $int % 7 ¦ #int, #int = $int % 50, $int % 50 ¦ #wide = $wide % 2**200
    #float = $float % 1e6 ¦ #bool = $bool ¦ #maybe = $maybe and k ¦ #mixed = $mixed % 9 ¦ #str = $str[:6]
    #list = [v % 99 for v in $each][:6] ¦ #list = #list ¦ #list.append($int % 99) ¦ #list.pop()
    #list.reverse()
    #list.insert($int, k) ¦ #list[$int] = $int % 99 ¦ #list[$int:$int] = [k] ¦ del #list[$int::2]
    #list.sort()
    #list.remove($int) ¦ #list += [k, 1] ¦ heapq.heappush(#list, $int % 99) ¦ heapq.heappop(#list)
    #grid[$int % 2][$int % 2] = k ¦ #grid[$int % 2] = #list ¦ #tuple = tuple(v % 99 for v in $tuple[:5])
    #pair = $int % 9, #pair[0] ¦ #pairs.append((k, $int % 9)) ¦ k, *rest = $each; k %= 99 ¦ k = $int % 99
    #set.add($int % 99) ¦ #set.discard($int) ¦ #set.remove($int) ¦ #set ^= {k, 40} ¦ #set -= $set ¦ #set.pop()
    #set = {v % 99 for v in $each} ¦ #cells.add((k % 4, $int % 4)) ¦ #cells.discard($pair) ¦ #frozen ^= {k}
    #dict[$int % 9] = k ¦ #dict.pop($int, None) ¦ del #dict[$int] ¦ #dict.setdefault(k, 1) ¦ #dict.popitem()
    #names[$str[:1]] = k ¦ #lists[$int % 3].append(k) ¦ #counter[$int % 5] += 1 ¦ #counter.subtract([k])
    #deque.append(k) ¦ #deque.appendleft($int % 9) ¦ #deque.popleft() ¦ #deque.rotate($int)
    #bytes[$int] = k % 256
    self.node = Node($int % 99, [k], self.node.parent)
    self.node = self.node.parent or Node(k, [], self.node)
    self.link = Link($int % 99, self.link) ¦ self.link = self.link and self.link.rest
    self.node = copy.copy(self.node) ¦ self.node = copy.deepcopy(self.node) ¦ #list.sort(key=lambda v: $int@v)
    g = iter($each); k = next(g, 1) % 99; #list = [v % 99 for v in islice(g, 5)]; #int = sum(g) % 99
    self.way = $way ¦ assert $bool or $bool or $bool
""")["statement"]


def fill(template, rng, depth, names=()):
    """The template with an expression, nested at most this deep, for each of its holes."""

    def hole(match):
        if match[1] == "#":
            return rng.choice(PLACES[match[2]])
        return expression(match[2], rng, depth, (*names, *match[3].split("@")[1:]))

    return re.sub(r"([$#])([a-z]+)((?:@\w)*)", hole, template)


def expression(kind, rng, depth, names=()):
    if depth > 0 and kind in FORMS and rng.random() < 0.75:
        return f"({fill(rng.choice(FORMS[kind]), rng, depth - 1, names)})"
    if names and kind in ("int", "bool") and rng.random() < 0.7:
        return rng.choice(names) if kind == "int" else f"({rng.choice(names)} % 3 > 0)"
    return f"({rng.choice(PLACES[kind] if kind in PLACES and rng.random() < 0.5 else LEAVES[kind])})"


OBSERVED = ["int"] * 6 + ["bool"] * 3 + ["list"] * 2 + [kind for kind in FORMS if kind != "each"]


def statement(rng, depth=2, names=(), in_loop=False):
    """The lines of one statement. It changes the state, or notes a value in `self.notes_<type>`."""

    def block(*more, loop=in_loop):
        lines = [line for _ in range(rng.randint(1, 2)) for line in statement(rng, 1, (*names, *more), loop)]
        return ["    " + line for line in lines]

    def line(template):
        return fill(template, rng, 1, names)

    roll = rng.random()
    if in_loop and roll < 0.15:
        return [line(f"if $bool: {rng.choice(['break', 'continue'])}")]
    if depth < 2 or roll < 0.75:
        if rng.random() < 0.45:
            return [fill(rng.choice(STATEMENTS), rng, depth - 1, names)]
        kind = rng.choice(OBSERVED)
        return [f"self.notes_{kind}.append({expression(kind, rng, depth + rng.randint(0, 1), names)})"]
    if roll < 0.83:
        return [line("if $bool:"), *block(), "else:", *block()]
    if roll < 0.93:
        return [line("for i in islice($each, 4):"), *block("i", loop=True), "else:", *block()]
    if roll < 0.96:
        return [line("j = $int % 4"), "while (j := j - 1) >= 0:", *block("j", loop=True)]
    return ["try:", *block(), "except (IndexError, ZeroDivisionError):", *block(), "finally:", *block()]
