"""Two ways to track the live options of an exact cover: bit sets when it is small, links when it is large.

Both take the options as dicts from item to color. Items below `primary` are primary; color 0 is no color.
"""

from .tournament import Tournament

WORD = 60
MAX_BIT_OPTIONS = 6000


def table_for(options: list[dict[int, int]], primary: int, items: int) -> "BitTable | LinkTable":
    """The cheaper table. A node costs bit sets a look at every item, and links a visit to every rival."""
    sizes = [0] * items
    for option in options:
        for item in option:
            sizes[item] += 1
    rivals = sum(size * size for size in sizes) // max(1, len(options))
    if len(options) <= MAX_BIT_OPTIONS and primary * _words(len(options)) <= 200 + 20 * rivals:
        return BitTable(options, primary, items)
    return LinkTable(options, primary, items)


class BitTable:
    """Sets of options and of items are bits in words. Choosing an option masks both onto a stack.

    Only the words that still have a live option are kept, each with its place in the whole set.
    """

    def __init__(self, options: list[dict[int, int]], primary: int, items: int) -> None:
        self.words, self.item_words = words, item_words = _words(len(options)), _words(primary)
        holders = [0] * items
        alike: dict[tuple[int, int], int] = {}
        for number, option in enumerate(options):
            for item, color in option.items():
                holders[item] |= 1 << number
                if color:
                    alike[item, color] = alike.get((item, color), 0) | 1 << number
        self.holders = [word for item in range(primary) for word in _split(holders[item], words)]

        self.friends: list[int] = []  # for each option, those that do not clash with it
        self.covers: list[int] = []  # and its primary items
        for option in options:
            rivals = 0
            for item, color in option.items():
                rivals |= holders[item] & ~alike[item, color] if color else holders[item]
            self.friends += _split(~rivals, words)
            self.covers += _split(sum(1 << item for item in option if item < primary), item_words)

        self.open = _split((1 << primary) - 1, item_words)
        self.uncovered = primary
        room = [0] * (words * min(primary, len(options)) + 1)
        self.live = _split((1 << len(options)) - 1, words) + room
        self.place = [*range(words), *room]
        self.ends = [0, words]  # where each level of the stack ends

    def fewest_options(self) -> list[int]:
        live, place, holders = self.live, self.place, self.holders
        start, end = self.ends[-2], self.ends[-1]
        best, fewest = 0, self.words * WORD + 1
        for index, items in enumerate(self.open):
            while items and fewest > 1:
                row = (index * WORD + (items & -items).bit_length() - 1) * self.words
                items &= items - 1
                size = 0
                for word in range(start, end):
                    size += (live[word] & holders[row + place[word]]).bit_count()
                if size < fewest:
                    best, fewest = row, size
        options: list[int] = []
        if fewest:
            for word in range(start, end):
                bits = live[word] & holders[best + place[word]]
                while bits:
                    options.append(place[word] * WORD + (bits & -bits).bit_length() - 1)
                    bits &= bits - 1
        return options

    def choose(self, option: int) -> None:
        live, place, end = self.live, self.place, self.ends[-1]
        for word in range(self.ends[-2], end):
            bits = live[word] & self.friends[option * self.words + place[word]]
            live[end], place[end] = bits, place[word]
            end += bits != 0
        live[end] = place[end] = 0
        self.ends.append(end)
        self.flip(option, -1)

    def unchoose(self, option: int) -> None:
        end = self.ends.pop()
        for word in range(self.ends[-1], end):
            self.live[word] = self.place[word] = 0
        self.flip(option, 1)

    def flip(self, option: int, change: int) -> None:
        for index in range(self.item_words):
            items = self.covers[option * self.item_words + index]
            self.open[index] ^= items
            self.uncovered += change * items.bit_count()


class LinkTable:
    """Knuth's dancing links. Each item heads a circular list with one node for each live option that has it.

    The heads come first. An option's nodes follow one another, from `first[option]` on.
    """

    def __init__(self, options: list[dict[int, int]], primary: int, items: int) -> None:
        self.primary = self.uncovered = primary
        self.item = [*range(items), *(item for option in options for item in option)]
        self.color = [0] * items + [color for option in options for color in option.values()]
        self.option = [0] * items + [number for number, option in enumerate(options) for _ in option]
        self.first = [items]
        for option in options:
            self.first.append(self.first[-1] + len(option))
        self.up = up = list(range(len(self.item)))
        self.down = down = self.item[:]
        self.size = [0] * items
        for node, item in enumerate(self.item[items:], items):
            up[node] = up[item]
            down[up[item]] = up[item] = node
            self.size[item] += 1
        self.claims = [0] * items  # the chosen options that have the item
        self.queue = Tournament(self.size[:primary])

    def fewest_options(self) -> list[int]:
        item = self.queue.winner()
        options = []
        node = self.down[item]
        while node != item:
            options.append(self.option[node])
            node = self.down[node]
        return options

    def choose(self, option: int) -> None:
        for own in range(self.first[option], self.first[option + 1]):
            item, color = self.item[own], self.color[own]
            self.claims[item] += 1
            if item < self.primary:
                self.uncovered -= 1
                self.queue.withdraw(item)
            node = self.down[item] if self.claims[item] == 1 else item
            while node != item:
                if not color or self.color[node] != color:
                    self.hide(node)
                node = self.down[node]

    def unchoose(self, option: int) -> None:
        for own in reversed(range(self.first[option], self.first[option + 1])):
            item, color = self.item[own], self.color[own]
            node = self.up[item] if self.claims[item] == 1 else item
            while node != item:
                if not color or self.color[node] != color:
                    self.unhide(node)
                node = self.up[node]
            if item < self.primary:
                self.uncovered += 1
                self.queue.enter(item, self.size[item])
            self.claims[item] -= 1

    def hide(self, node: int) -> None:
        """Take the node's option out of the lists of its other items."""
        up, down, option = self.up, self.down, self.option[node]
        for other in range(self.first[option], self.first[option + 1]):
            if other != node:
                down[up[other]] = down[other]
                up[down[other]] = up[other]
                self.resize(self.item[other], -1)

    def unhide(self, node: int) -> None:
        up, down, option = self.up, self.down, self.option[node]
        for other in range(self.first[option], self.first[option + 1]):
            if other != node:
                down[up[other]] = up[down[other]] = other
                self.resize(self.item[other], 1)

    def resize(self, item: int, change: int) -> None:
        if item < self.primary:
            self.size[item] += change
            self.queue.enter(item, self.size[item])


def _words(bits: int) -> int:
    return -(-bits // WORD)


def _split(bits: int, words: int) -> list[int]:
    return [bits >> shift & (1 << WORD) - 1 for shift in range(0, words * WORD, WORD)]
