"""Time `make run`: every page at full size, with no saved models. It stores their outputs."""

import os
import time

from benchmarks.harness import Table
from tools import course, pages, run_pages

# The sections that run what the report only mentions have an allowance of their own.
BEYOND_THE_REPORT = ("4.5", "5.2.")


def main() -> None:
    os.environ.pop("TEXTSTATS_MODELS", None)
    table, started = Table("book", ["tensorflow"]), time.perf_counter()
    times = run_pages.run(pages.all_pages(), quick=False)
    whole = time.perf_counter() - started
    headings = {page: " ".join(course.heading(page)) for page in course.sections()}
    beyond = sum(times[page] for page in headings if headings[page].startswith(BEYOND_THE_REPORT))
    table.add(f"All {len(times)} pages", f"{whole / 60:.1f} min")
    table.limit("Sections 4.5 to 4.5.1 and 5.2.1 to 5.2.5", beyond / 60, 15, "min")
    table.limit("The rest", (whole - beyond) / 60, 35, "min")
    for page in (page for page in headings if times[page] > 60):
        table.add(headings[page], f"{times[page] / 60:.1f} min")
    table.write()


if __name__ == "__main__":
    main()
