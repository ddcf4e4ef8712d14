"""Export the chapters without their solutions, and tabulate them for the course plan."""

import argparse
import re
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import pages
from tools.settings import NBS_PATH, ROOT

_SOLUTION = re.compile(r"\s*<details><summary>Solution</summary>.*?</details>", re.DOTALL)
_RUN_TIME = re.compile(r"[Tt]akes (about [a-z ]+? (?:seconds|minutes?)(?: and a half)?)\b")
_WEEK = re.compile(r"<!-- sections (\S+) to (\S+) -->")


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    """The page with an empty cell in place of each solution."""
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            *questions, rest = _SOLUTION.split(cell.source)
            for question in questions:
                cells += [
                    nbformat.v4.new_markdown_cell(question.strip()),
                    nbformat.v4.new_code_cell(),
                ]
            cells += [nbformat.v4.new_markdown_cell(rest.strip())] * bool(rest.strip())
        elif "solution" not in pages.directives(cell):
            cells.append(cell)
    notebook.cells = cells
    return notebook


@cache
def _prose(page: Path) -> str:
    return "\n\n".join(c.source for c in pages.read(page).cells if c.cell_type == "markdown")


def heading(page: Path) -> tuple[str, str]:
    """A section's number and title."""
    number, _, title = _prose(page).partition("\n")[0].removeprefix("# ").partition(" ")
    return number, title


@cache
def sections() -> list[Path]:
    """The chapters' pages, in the order of their numbers."""
    found = (page for page in pages.all_pages() if page.parent.name[0].isdigit())
    return sorted(found, key=lambda page: list(map(int, heading(page)[0].split("."))))


@cache
def _builds_on(page: Path) -> frozenset[Path]:
    """The earlier sections that a page links to, and all that those build on."""
    earlier = sections()[: sections().index(page)]
    links = {(page.parent / link).resolve() for link in re.findall(r"\]\(([^)#]+)", _prose(page))}
    return frozenset(
        p for linked in links.intersection(earlier) for p in (linked, *_builds_on(linked))
    )


def prerequisites(page: Path) -> list[Path]:
    """The sections that a page builds on, less those that the others already do."""
    implied = {earlier for linked in _builds_on(page) for earlier in _builds_on(linked)}
    return [earlier for earlier in sections() if earlier in _builds_on(page) - implied]


def run_time(page: Path) -> str:
    """The time that a slow page states for itself."""
    if not pages.is_slow(pages.read(page)):
        return "under a minute"
    if not (stated := _RUN_TIME.search(_prose(page))):
        raise ValueError(f"{page} is slow, and must say that it takes about so many minutes.")
    return stated[1]


def with_weeks(plan: str) -> str:
    """The course plan, with a table in place of each `<!-- sections A to B -->`."""
    numbers = [heading(page)[0] for page in sections()]

    def link(page: Path, text: str) -> str:
        return f"[{text}](../{page.relative_to(NBS_PATH).as_posix()})"

    def table(week: re.Match[str]) -> str:
        rows = ["| Section | Read first | Runs in |", "|---|---|---|"]
        for page in sections()[numbers.index(week[1]) : numbers.index(week[2]) + 1]:
            before = ", ".join(link(p, heading(p)[0]) for p in prerequisites(page))
            rows.append(f"| {link(page, ' '.join(heading(page)))} | {before} | {run_time(page)} |")
        return "\n".join(rows)

    return _WEEK.sub(table, plan)


def export(folder: Path) -> None:
    for page in sections():
        target = folder / page.relative_to(NBS_PATH)
        target.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(without_solutions(pages.read(page)), target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "course")
    folder = parser.parse_args().folder
    # Someone may have written answers in the copies that are there.
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        parser.error(f"{folder} is not empty. Move it, or name another folder.")
    export(folder)
    print(f"{len(sections())} notebooks without solutions are in {folder}")


if __name__ == "__main__":
    main()
