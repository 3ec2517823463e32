"""The comparison as one SVG: a panel a job, a row a solver, and time on a logarithmic axis."""

from html import escape
from math import log10

STYLE = """
svg { --paper: #fff; --ink: #24292f; --faint: #59636e; --grid: #e3e7eb; --ours: #0b62d6; --peer: #6e7781 }
@media (prefers-color-scheme: dark) {
  svg { --paper: #1b1f27; --ink: #e6edf3; --faint: #a5afba; --grid: #343b45; --ours: #63adff; --peer: #9ab }
}
text { font: 13px system-ui, sans-serif; fill: var(--ink) }
.title { font-size: 14px; font-weight: 600 }
.small { font-size: 12px; fill: var(--faint) }
.end { text-anchor: end } .middle { text-anchor: middle }
g { color: var(--peer) } .ours { color: var(--ours) } .ours text { fill: var(--ours); font-weight: 600 }
line { stroke: currentColor; stroke-opacity: .45; stroke-width: 2 }
.grid { stroke: var(--grid); stroke-opacity: 1; stroke-width: 1 }
circle { fill: currentColor; stroke: currentColor; stroke-width: 1.5 } .cold { fill: var(--paper) }
"""

TICKS = {0.001: "1 ms", 0.01: "10 ms", 0.1: "0.1 s", 1: "1 s", 10: "10 s"}
MARGIN, NAMES, AXIS, FIGURES, ROW = 20, 140, 220, 72, 21
PANEL = NAMES + AXIS + FIGURES + MARGIN


def svg(results, limit, duration):
    """`results[job][solver]` is (warm, cold) in seconds, infinite past the limit. Ours comes first."""
    tall = 62 + ROW * max(map(len, results.values()))
    width, height = 2 * PANEL + MARGIN, 56 + tall * ((len(results) + 1) // 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img">',
        f"<title>Seconds that each solver takes, warm and cold</title><style>{STYLE}</style>",
        f'<rect width="{width}" height="{height}" rx="8" style="fill: var(--paper)"/>',
        f"<g>{dot(MARGIN + 5, 24)}{text(MARGIN + 16, 24, 'warm')}{dot(MARGIN + 80, 24, 'cold')}",
        f"{text(MARGIN + 91, 24, 'cold: a fresh process, importing and compiling included')}</g>",
        text(width - MARGIN, 24, "Logarithmic scale; further left is faster", "small end"),
    ]
    for number, (job, times) in enumerate(results.items()):
        parts.append(f'<g transform="translate({MARGIN + number % 2 * PANEL} {62 + number // 2 * tall})">')
        parts += [*panel(job, times, limit, duration), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def panel(job, times, limit, duration):
    def place(seconds):
        return round(NAMES + AXIS * log10(1000 * min(max(seconds, 0.001), limit)) / log10(1000 * limit), 1)

    yield text(0, 0, job, "title")
    yield text(PANEL - MARGIN, 0, "warm", "small end")
    bottom = 14 + ROW * len(times)
    for seconds, label in TICKS.items():
        if seconds <= limit:
            yield f'<line class="grid" x1="{place(seconds)}" x2="{place(seconds)}" y1="13" y2="{bottom}"/>'
            yield text(place(seconds), bottom + 11, label, "small middle")
    for row, solver in enumerate(sorted(times, key=times.get)):
        (warm, cold), y = times[solver], 24 + ROW * row
        yield '<g class="ours">' if solver == next(iter(times)) else "<g>"
        yield text(0, y, solver)
        if warm <= limit:
            yield f'<line x1="{place(warm)}" x2="{place(cold)}" y1="{y}" y2="{y}"/>'
            yield dot(place(cold), y, "cold") + dot(place(warm), y)
        yield text(PANEL - MARGIN, y, duration(warm) if warm <= limit else f"> {limit:g} s", "end")
        yield "</g>"


def text(x, y, words, style=""):
    return f'<text x="{x}" y="{y + 4}" class="{style}">{escape(words)}</text>'


def dot(x, y, style=""):
    return f'<circle cx="{x}" cy="{y}" r="4" class="{style}"/>'
