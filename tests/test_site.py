"""The built site, in headless Chromium. It needs the docs extra."""

import subprocess
import sys
from pathlib import Path

import pytest
from test_player import browser  # noqa: F401

import backtrack
from backtrack.testing import following
from problems import Nikolaus


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("mkdocs", reason="it comes with the docs extra")
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    done = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def visit(browser, site):  # noqa: F811
    """Opens a page on a phone. A script error, or a request for anything but the site, fails the test."""
    faults = []
    page = browser.new_page(offline=True, viewport={"width": 375, "height": 700})
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(("data:", "blob:", site.as_uri())) or faults.append(r.url))

    def visit(name):
        page.goto((site / name).as_uri())
        return page

    yield visit
    page.close()
    assert not faults


def test_every_page_fits_and_has_its_players(site, visit):
    files = [file for file in site.rglob("*.html") if file.name != "404.html"]
    assert len(files) > 30
    for file in files:
        page = visit(file)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, file
        for frame in page.locator("iframe").all():
            assert (file.parent / frame.get_attribute("src")).is_file(), file


@pytest.mark.parametrize(
    "trail, outcome", [((0, 1, 2, 0, 3, 2, 4, 3, 1), "Solved"), ((0, 1, 2, 0, 3, 1), "Stuck")]
)
def test_the_house_on_the_page_is_the_plug_ins(visit, trail, outcome):
    figure = visit("tutorial/house.html").locator("#draw-house")
    house = Nikolaus()
    for drawn, corner in enumerate(trail, 1):
        figure.locator(f'[data-at="{corner}"]').click()
        figure.locator(f'[data-at="{corner}"]').click()  # no line leads from a corner to itself
        with following(house, trail[:drawn]):
            assert figure.locator("tr + tr td").all_text_contents() == [*map(str, sum(house.matrix, []))]
    assert figure.get_by_role("status").inner_text().startswith(outcome)
    figure.get_by_role("button", name="Undo", exact=True).click()
    assert figure.get_by_role("status").inner_text().startswith(f"From {trail[-2]}")


def test_all_drawings_are_shown(visit):
    shown = visit("tutorial/house.html").locator("#drawings figcaption").all_text_contents()
    assert shown == ["".join(map(str, trail)) for trail in backtrack.solutions(Nikolaus(start=0))]


def test_the_flowchart_walks_the_whole_tree(visit):
    page = visit("tutorial/engine.html")
    boxes = page.evaluate("""() => range(+document.querySelector("#flowchart input").max + 1).map(() => {
        const { box } = document.querySelector("#flowchart g.now").dataset;
        document.querySelector("[name=step]").click();
        return box;
    })""")
    assert [boxes.count(box) for box in ("enter", "apply", "undo", "solution", "pruned")] == [9, 8, 8, 3, 2]
    assert page.locator("#flowchart [role=status]").inner_text() == "Done: 3 solutions."


def test_the_marked_lines_of_the_engine_are_its_core(visit):
    marked = " ".join(visit("tutorial/engine.html").locator(".hll").all_text_contents())
    for part in "is_dead_end() is_complete() candidates() for apply(move) explore( undo(move)".split():
        assert part in marked


def test_the_table_of_steps_drives_the_player(visit):
    page = visit("tutorial/queens.html")
    page.locator("iframe").scroll_into_view_if_needed()
    for step, verdict in (2, "Dead end."), (12, "Solution 1."):
        page.locator(f'a[href$="#{step}"]').click()
        page.frame_locator("iframe").locator("#verdict").get_by_text(verdict).wait_for()
    assert page.url.endswith("tutorial/queens.html")


def test_a_square_lights_its_lines(visit):
    figure = visit("tutorial/queens.html").locator("#diagonals")
    figure.get_by_label("Row 1, column 4").first.click()
    lit = [board.locator(".line, .queen").all_text_contents() for board in figure.locator(".board").all()]
    assert lit == [["4"] * 6, ["5"] * 6, ["-3"] * 3]


def test_more_pieces_keep_more_workers_busy(visit):
    figure = visit("tutorial/search-faster.html").locator("#pieces")
    gains = []
    for depth in "013":
        figure.get_by_label("Cut at depth").fill(depth)
        gains.append(float(figure.get_by_role("status").inner_text().split()[2]))
    assert gains[0] == 1 and 4 < gains[1] < 5.5 and 7.5 < gains[2] <= 8
