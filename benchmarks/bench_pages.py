"""Time each quick page that names its corpus, when a reader points it at an unusual text."""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import unusual_texts
from benchmarks.harness import duration, seconds, write_results
from tools import course, pages
from tools.run_pages import CORPUS_LINE, execute

INPUTS = {"Russian": unusual_texts.russian, "Huge vocabulary": unusual_texts.huge_vocabulary}
MOST_TEXTS = 3000


def time_page(corpora: list[Path], page: Path) -> list[str]:
    runs = (partial(execute, page, corpus=corpus) for corpus in corpora)
    row = [" ".join(course.heading(page)), *(duration(seconds(run, 1)) for run in runs)]
    print(*row, sep=" | ", flush=True)
    return row


def takes_a_corpus(page: Path) -> bool:
    notebook = pages.read(page)
    code = "\n".join(cell.source for cell in pages.code_cells(notebook))
    needs_english = "google_news_vectors()" in code
    return bool(CORPUS_LINE.search(code)) and not (pages.is_slow(notebook) or needs_english)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(2) as pool:
        corpora = [Path(folder, f"{name}.txt") for name in INPUTS]
        for path, make in zip(corpora, INPUTS.values(), strict=True):
            path.write_text("\n\n".join(make()["text"][:MOST_TEXTS]), encoding="utf-8")
        chosen = filter(takes_a_corpus, course.sections())
        rows = list(pool.map(partial(time_page, corpora), chosen))
    write_results("pages", ["Page", *INPUTS], rows, [])


if __name__ == "__main__":
    main()
