"""Timing, and the tables that the book's benchmarks page includes."""

import multiprocessing
import os
import platform
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from textstats.parallel import worker_count

RESULTS = Path(__file__).with_name("results")
STATUS = Path("/proc/self/status")


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median time of several runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_gb(status: str | None = None) -> float:
    """The peak memory of this process, or of the one whose `STATUS` is given."""
    return int(re.findall(r"VmHWM:\s*(\d+)", status or STATUS.read_text())[0]) * 1024 / 1e9


def in_new_process(code: str, **variables: str) -> tuple[float, float]:
    """The wall time of a new Python process, start-up included, and its peak memory in GB."""
    # A child's own getrusage would count the memory of the parent that it was forked from.
    report = f"print(open('{STATUS}').read())"
    command, started = [sys.executable, "-c", f"{code}\n{report}"], time.perf_counter()
    output = subprocess.check_output(command, env=os.environ | variables, text=True)
    return time.perf_counter() - started, peak_gb(output)


def alone(job: Callable[..., Any], *arguments: Any) -> Any:
    """The result of a job in a new process, which has its own peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def timed(*arguments: str | Path, **variables: str) -> float:
    started = time.perf_counter()
    subprocess.run(arguments, check=True, capture_output=True, env=os.environ | variables)
    return time.perf_counter() - started


def command(line: str, **variables: str) -> float:
    return timed(Path(sys.executable).with_name("textstats"), *shlex.split(line), **variables)


def duration(value: float) -> str:
    scale, unit = (1, "s") if value >= 0.1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
    return f"{value * scale:.3g} {unit}"


def write_results(
    name: str, header: Sequence[str], rows: Iterable[Sequence[str]], packages: Sequence[str]
) -> None:
    """Write a table, and below it the machine and the versions of some packages."""
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", *packages))
    machine = f"{worker_count()} cores of {(processor or [platform.machine()])[0]}"
    footer = f"Measured on {machine}, with Python {platform.python_version()}, {versions}."
    table = (f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
    (RESULTS / f"{name}.md").write_text("\n".join([*table, "", footer, ""]), encoding="utf-8")


@dataclass
class Table:
    """One benchmark's results. `packages` are the peers, whose versions are recorded."""

    name: str
    packages: Sequence[str]
    rows: list[tuple[str, ...]] = field(default_factory=list)

    def add(self, work: str, ours: str, peer: str = "", ratio: str = "", target: str = "") -> None:
        self.rows.append((work, ours, peer, ratio, target))
        print(*self.rows[-1], sep=" | ", flush=True)

    def race(self, work: str, ours: float, peer: str, theirs: float, target: float | None) -> None:
        ratio = theirs / ours
        goal = "" if target is None else f"{target:g}x: {'met' if ratio >= target else 'missed'}"
        shown = f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
        self.add(work, duration(ours), f"{peer} {duration(theirs)}", shown, goal)

    def limit(self, work: str, value: float, limit: float, unit: str = "s") -> None:
        shown = duration(value) if unit == "s" else f"{value:.3g} {unit}"
        self.add(
            work, shown, target=f"under {limit:g} {unit}: {'met' if value < limit else 'missed'}"
        )

    def write(self) -> None:
        header = ["Work", "textstats", "Peer", "Speed-up", "Target"]
        write_results(self.name, header, self.rows, self.packages)
