"""The player, in the headless Chromium that is on PATH."""

import shutil
from urllib.parse import unquote

import pytest
from test_trace import NASTY, ODD, Chain, Nested, Words

from backtrack import trace
from backtrack.testing import following
from problems import Nikolaus, Queens

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page. Any script error, and any request beyond the file itself, fails the test."""
    faults, pages = [], []

    def show(markup, **options):
        file = tmp_path / "page.html"
        file.write_text(markup if isinstance(markup, str) else markup.html(), encoding="utf-8")
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(("data:", file.as_uri())) or faults.append(r.url))
        page.goto(file.as_uri())
        return page

    yield show
    for page in pages:
        page.close()
    assert not faults


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def moves(page):
    return page.locator("#path button").all_text_contents()[1:]


def point(page, node):
    box = page.locator("#canvas").bounding_box()
    x, y = page.evaluate("node => [view.x(node), view.y(node)]", node)
    return box["x"] + x, box["y"] + y


def pixels(page):
    return page.evaluate("() => (view.draw(now), view.canvas.toDataURL())")


def test_the_steps_are_those_of_a_plain_recursion(show):
    def steps(problem, path):
        yield f"apply({path[-1]})" if path else "start", path, problem._repr_svg_(path)
        for move in [] if problem.is_complete() else problem.candidates():
            problem.apply(move)
            yield from steps(problem, [*path, move])
            problem.undo(move)
            yield f"undo({move})", path, problem._repr_svg_(path)

    page = show(trace(Queens(5)))
    shown = page.evaluate("""() => tree.steps.map((_, i) => (goTo(i), [
        byId("action").textContent,
        [...byId("path").children].slice(1).map((chip) => Number(chip.textContent)),
        byId("picture").src,
    ]))""")
    pictures = [(action, path, unquote(source.partition(",")[2])) for action, path, source in shown]
    assert pictures == list(steps(Queens(5), []))


def test_keyboard(show):
    page = show(trace(Queens(4)))
    for keys, path, verdict in [
        ("ArrowRight ArrowRight", "02", "Dead end."),
        ("ArrowRight", "0", "Back. 1 move left"),
        ("ArrowLeft ArrowLeft", "0", "2 candidates."),
        ("ArrowDown ArrowRight", "1", "1 candidate."),
        ("s s", "2031", "Solution 2."),
        ("Shift+S", "1302", "Solution 1."),
        ("ArrowUp", "130", "1 candidate."),
        ("End ArrowRight", "", "Done. 2 solutions"),
        ("Home ArrowLeft", "", "4 candidates."),
    ]:
        press(page, keys)
        assert moves(page) == list(path) and page.inner_text("#verdict").startswith(verdict)
    press(page, "?")
    assert page.locator("#depths td:last-child").all_inner_texts() == ["1", "4", "6", "4", "2"]


def test_mouse_slider_and_playing(show):
    page = show(trace(Queens(4)))
    page.mouse.click(*point(page, 7))
    assert moves(page) == ["1", "3", "0"]
    page.click("#forward")
    assert page.inner_text("#tallies").split()[::2][:3] == ["9/17", "1/2", "2/4"]
    page.click("#back")
    page.locator("#path button").nth(1).click()
    assert moves(page) == ["1"]
    page.locator("#slider").fill("2")
    press(page, "ArrowRight")
    assert page.inner_text("#position") == "3 / 32"

    press(page, "Space")
    page.wait_for_function("() => step > 3")
    page.click("#play")
    paused = page.inner_text("#position")
    page.wait_for_timeout(450)
    assert page.inner_text("#position") == paused
    page.select_option("#speed", "500")
    page.click("#play")
    page.wait_for_function("() => step === 32 && playing === null")


def test_folding(show):
    page = show(trace(Queens(4)))
    page.mouse.dblclick(*point(page, 1))
    assert page.evaluate("view.shown.length") == 17 - 3 and page.inner_text("#fold") == "Unfold"
    press(page, "ArrowRight f")
    assert page.evaluate("view.shown.length") == 17
    page.click("#barren")
    assert page.evaluate("view.shown") == [0, 1, *range(5, 14)]


def test_kinds_differ_in_shape_and_in_words(show):
    page = show(trace(Nested([True, [], None])))
    outlines = page.evaluate("""() => [1, 2, 3].map((node) => {
        view.pen.clearRect(0, 0, 40, 40);
        view.drawMark(node, 20, 20, 10);
        return view.pen.getImageData(0, 0, 40, 40).data.filter((_, i) => i % 4 === 3).join();
    })""")
    assert len(set(outlines)) == 3
    for keys, word in (
        ("ArrowRight", "Solution"),
        ("ArrowRight " * 2, "Dead end"),
        ("ArrowRight " * 2, "Pruned"),
    ):
        press(page, keys)
        assert page.inner_text("#verdict").startswith(word)


def test_what_the_problem_says_stays_text(show):
    class Loud(Words):
        def __str__(self):
            return f"said {self.said[0]}" if self.said and isinstance(self.said[0], str) else "..."

    page = show(trace(Loud(NASTY + ODD), title=NASTY[0]))
    assert page.inner_text("h1") == NASTY[0]
    for word in NASTY:
        press(page, "s")
        assert moves(page) == [word] and page.inner_text("#text").strip() == f"said {word}"
    press(page, "s " * len(ODD))
    assert pixels(page) and page.evaluate("window.hit") is None


def test_pictures_run_nothing_and_may_be_sloppy(show):
    class Drawn(Words):
        def _repr_svg_(self):
            return self.said[0] if self.said else None

    active = '<svg width="9" height="9" onload="top.hit=1"><script>top.hit=1</script></svg>'
    page = show(trace(Drawn([active, "<svg><g></svg>"])))
    assert "said = []" in page.inner_text("#text")
    press(page, "s")
    page.wait_for_function("() => byId('picture').naturalWidth === 9")
    press(page, "s")
    page.get_by_text("gave no valid SVG").wait_for()
    assert page.evaluate("window.hit") is None


def test_20000_nodes(show):
    page = show(trace(Queens(10), 20_000))
    assert "Cut short" in page.inner_text("#cut")
    press(page, "End")
    assert page.inner_text("#tallies").startswith("20,000/20,000")
    path = [int(move) for move in moves(page)]
    with following(queens := Queens(10), path):
        assert page.evaluate("tree.stateOf(now.node)") == queens._repr_svg_(path)
    for keys in ("0", "+ + + +", "+ " * 20):  # a frame's work is bounded by the screen, at any zoom
        press(page, keys)
        assert 0 < page.evaluate("view.inView().edges.length") < 5000
        assert page.evaluate("view.x(now.node) > view.gutter && view.x(now.node) < view.width")


def test_one_node_and_one_long_path(show):
    page = show(trace(Queens(0)))
    press(page, "s f b + End Space")
    assert page.inner_text("#verdict").startswith("Solution 1.")

    class Counted(Chain):
        def __str__(self):
            return f"fixed\n{len(self.said)}"

    page = show(trace(Counted([0]), 5000))
    press(page, "End " + "+ " * 20)
    assert page.inner_text("#text").split() == ["fixed", "4999"]
    assert page.evaluate("view.y(now.node) < view.height && view.row > 40")


@pytest.mark.parametrize("size", [(320, 568), (390, 760), (700, 600), (1280, 720)])
def test_everything_is_in_view(show, size):
    page = show(trace(Nikolaus(0)), viewport={"width": size[0], "height": size[1]})
    for name in ("#canvas", "#picture", "#first", "#speed", "#slider", "#help", "#action"):
        box = page.locator(name).bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= size[0] and box["y"] + box["height"] <= size[1]
    assert page.locator("#canvas").bounding_box()["height"] > 150


def test_it_follows_the_color_scheme(show):
    page = show(trace(Queens(4)), color_scheme="light")
    light, ink = pixels(page), page.evaluate("view.color.ink")
    page.emulate_media(color_scheme="dark")
    page.wait_for_function("ink => view.color.ink !== ink", arg=ink)
    assert pixels(page) != light


def test_two_players_in_a_notebook(show):
    page = show("".join(trace(Queens(n))._repr_html_() for n in (4, 5)))
    first, second = (page.frame_locator("iframe").nth(i) for i in (0, 1))
    first.locator("#next").click()
    assert first.locator("#verdict").inner_text().startswith("Solution 1.")
    assert second.locator("#verdict").inner_text().startswith("5 candidates.")


def test_the_address_names_a_step(show):
    page = show(trace(Queens(4)))
    address = page.url
    for fragment, step in ("12", 12), ("999", 32), ("top", 0), ("5", 5):
        page.goto(f"{address}#{fragment}")
        page.wait_for_selector(f"#position:text-is('{step} / 32')")
    page.reload()
    assert moves(page) == ["0", "3", "1"]
