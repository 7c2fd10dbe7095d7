"""The pages hold together, and no example in them goes unrun."""

import re

import pytest
from pages import PAGES, ROOT, blocks

RUN_HERE = {"c", "cpp", "cuda", "sh", "console", "json", "jsonc", "text"}
RUN_BY_OTHER_SUITES = {
    "cmake": {"setup.md"},
    "csharp": {"README.md", "dotnet.md"},
    "perl": {"README.md", "perl.md"},
    "python": {"README.md", "python.md", "dask.md"},
}


def test_each_block_is_in_a_language_and_on_a_page_that_a_test_runs():
    unrun = (each for each in blocks() if each.page not in RUN_BY_OTHER_SUITES.get(each.language, ()))
    assert [str(each) for each in unrun if each.language not in RUN_HERE] == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_readme_lists_each_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_c_reference_has_each_call_and_no_other():
    headers = "".join(header.read_text() for header in ROOT.glob("include/heddle/*.h"))
    declared = set(re.findall(r"^HEDDLE_API [^(]*\bheddle_(\w+)(?<!_release)\(", headers, re.MULTILINE))
    first_cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/c.md").read_text(), re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", "".join(first_cells))) == declared
