"""The examples of the README and the docs, and the tool that runs them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from backtrack import trace
from problems import Queens

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def follow(page):
    command = [sys.executable, ROOT / "tools" / "examples.py", page]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)


@each_page
def test_the_examples_do_what_the_page_shows(page):
    if "from ortools" in page.read_text(encoding="utf-8"):
        pytest.importorskip("ortools", reason="it comes with the docs extra")
    done = follow(page)
    assert done.returncode == 0, done.stderr


@each_page
def test_only_setting_up_is_shown_without_being_run(page):
    blocks = re.findall(r"(?ms)^```(?:sh|bash|shell)\n(.*?)^```", page.read_text(encoding="utf-8"))
    for line in "".join(blocks).splitlines():
        assert re.search(r"venv|pip install|pytest|mkdocs|\.ci/run|benchmarks/|^dask ", line), line


@pytest.mark.parametrize(
    "block",
    [
        "```pycon\n>>> 1 + 1\n3\n```",
        "```pycon\n>>> 1 / 0\n```",
        "```pycon\n>>> 1\nTraceback (most recent call last):\nValueError\n```",
        "```pycon\n>>> 1 / 0\nTraceback (most recent call last):\nValueError\n```",
        "??? note\n\n    ```pycon\n    >>> 1 + 1\n    3\n    ```",
        "```python\nprint(2)  # 3\n```",
        "```python\ndef test_it():\n    assert False\n```",
        "```console\n$ python -c 'print(2)'\n3\n```",
        "```console\n$ python -c 'exit(1)'\n```",
        "```console\n$ true\n```",
        "```py\nx = 1\n```",
        '```python title="a.py"\nx =\n```',
        '```diff title="a.py"\n-x = 1\n+x = 2\n```',
    ],
)
def test_a_wrong_example_is_reported(block, tmp_path):
    (tmp_path / "page.md").write_text(f"# Title\n\n{block}\n")
    done = follow(tmp_path / "page.md")
    assert done.returncode == 1 and re.search(r"page\.md:[35]: ", done.stderr)


def test_the_readme_links_to_files_that_exist():
    targets = re.findall(r"\]\(([^)#]+)", PAGES[0].read_text(encoding="utf-8"))
    assert targets and [target for target in targets if not (ROOT / target).is_file()] == []


def test_the_readmes_picture_is_current():
    kept = (ROOT / "docs" / "figures" / "queens.svg").read_text(encoding="utf-8")
    assert kept.strip() == trace(Queens(4)).svg(), "run tools/figures.py"
