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
    """The state is a row of words: one bit for each live option, then one for each uncovered item.

    Choosing an option masks the row into the next one of a stack.
    """

    def __init__(self, options: list[dict[int, int]], primary: int, items: int) -> None:
        self.option_words = _words(len(options))
        self.width = self.option_words + _words(primary)
        first_item = self.option_words * WORD
        holders = [0] * items
        alike: dict[tuple[int, int], int] = {}
        for number, option in enumerate(options):
            for item, color in option.items():
                holders[item] |= 1 << number
                if color:
                    alike[item, color] = alike.get((item, color), 0) | 1 << number
        self.holders = [word for item in range(primary) for word in _split(holders[item], self.option_words)]

        self.keeps: list[int] = []  # for each option, the bits that outlive its choice
        for option in options:
            gone = 0
            for item, color in option.items():
                gone |= holders[item] & ~alike[item, color] if color else holders[item]
                if item < primary:
                    gone |= 1 << first_item + item
            self.keeps += _split(~gone, self.width)
        self.covers = [sum(item < primary for item in option) for option in options]

        everything = (1 << len(options)) - 1 | (1 << primary) - 1 << first_item
        self.stack = _split(everything, self.width) + [0] * (self.width * min(primary, len(options)))
        self.top = 0
        self.uncovered = primary

    def fewest_options(self) -> list[int]:
        stack, holders, top, words = self.stack, self.holders, self.top, self.option_words
        best, fewest = 0, words * WORD + 1
        for index in range(self.width - words):
            items = stack[top + words + index]
            while items and fewest > 1:
                row = (index * WORD + (items & -items).bit_length() - 1) * words
                items &= items - 1
                live = 0
                for word in range(words):
                    live += (stack[top + word] & holders[row + word]).bit_count()
                if live < fewest:
                    best, fewest = row, live
        options = []
        for word in range(words if fewest else 0):
            bits = stack[top + word] & holders[best + word]
            while bits:
                options.append(word * WORD + (bits & -bits).bit_length() - 1)
                bits &= bits - 1
        return options

    def choose(self, option: int) -> None:
        stack, top, width = self.stack, self.top, self.width
        for word in range(width):
            stack[top + width + word] = stack[top + word] & self.keeps[option * width + word]
        self.top += width
        self.uncovered -= self.covers[option]

    def unchoose(self, option: int) -> None:
        for word in range(self.top, self.top + self.width):
            self.stack[word] = 0
        self.top -= self.width
        self.uncovered += self.covers[option]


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
