"""The manual's links lead somewhere, its Python examples run, and the paths that it names exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = [page for page in PAGES if page.name != "CHANGELOG.md"]
EXAMPLE = re.compile(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', read(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(read(page))], ids=lambda page: page.name)
def test_python_examples_print_what_is_shown(page, capsys):
    names = {}
    for code, shown in EXAMPLE.findall(read(page)):
        exec(code, names)
        assert capsys.readouterr().out == shown


def test_named_paths_and_benchmarks_exist():
    text = "".join(map(read, MANUAL))
    paths = re.findall(r"`((?:bot|recommender|tests|benchmarks|docs|\.ci)/[\w/.]*)`", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    benchmarks = {path.stem for path in (ROOT / "benchmarks").iterdir()}
    assert set(re.findall(r"-m benchmarks\.(\w+)", text)) <= benchmarks
