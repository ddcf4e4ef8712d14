import os
import re
import shutil
import subprocess
import sys

import pytest

import textstats as ts
from tests.outputs import same_results
from tests.resources import program
from tools.settings import ROOT

OWN_FOLDER = """
import textstats as ts
train, test = ts.read_corpus("books").split(0.5)
ts.NGramModel(2, ts.MLE()).fit(train).save("my.model")
print(ts.load("my.model").perplexity(test), ts.__file__)
"""
WITHOUT_EXTRAS = {
    "stats books": "25.00%",
    "report books": "",
    "lm train books -o a.arpa --order 2": "n-grams",
    "lm eval a.arpa books --tokenize": "perplexity",
    "lm score my.model books": "The sea is calm.",
    "lm predict my.model the": "sea",
    "lm generate my.model": "the sea is calm",
    "vectors train rows.csv -o a.vec --epochs 2000": "words",
    "vectors similar a.vec calm": "wild",
    "classify train rows.csv -o b.model": "yes",
    "classify eval b.model rows.csv": "100.0%",
    "classify predict b.model calm": "yes",
    "classify explain b.model wild": "no against yes",
}


def test_importing_loads_nothing_heavy():
    code = "import sys, textstats; print({'numpy', 'numba', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_is_documented():
    reference = (ROOT / "nbs/guide/api.md").read_text(encoding="utf-8")
    for module in (ts, ts.datasets, ts.plots):
        for name in set(module.__all__) - {"datasets", "plots", "PALETTE"}:
            assert getattr(module, name).__doc__
            assert f"{module.__name__}.{name}\n" in reference


def test_the_wheel_works_outside_the_checkout(tmp_path):
    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert not result.returncode, result.stderr
        return result.stdout

    uv, python = program("uv"), tmp_path / "venv/bin/python"
    run(uv, "venv", "--python", sys.executable, "venv")
    probe = [uv, "pip", "install", "--python", python, "--dry-run", "--no-cache", "tqdm"]
    if subprocess.run(
        probe, capture_output=True, env=os.environ | {"UV_HTTP_RETRIES": "0"}
    ).returncode:
        pytest.skip("no network: the package index cannot be reached")
    run(uv, "build", "--wheel", "--out-dir", ".", ROOT)
    run(
        uv,
        "pip",
        "install",
        "--python",
        python,
        "-c",
        ROOT / "constraints.txt",
        *tmp_path.glob("*.whl"),
    )

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example, shown = re.search(
        r"```python\n(.*?)```\s*```text\n(.*?)```", readme, re.DOTALL
    ).groups()
    assert same_results(shown, run(python, "-c", example))

    (tmp_path / "books").mkdir()
    (tmp_path / "books/story.txt").write_text("The sea is calm. " * 8)
    perplexity, location = run(python, "-c", OWN_FOLDER).split()
    assert float(perplexity) == 1 and location.startswith(str(tmp_path))

    command = tmp_path / "venv/bin/textstats"
    (tmp_path / "rows.csv").write_text("text,label\n" + "a calm sea,yes\na wild sea,no\n" * 5)
    for line, expected in WITHOUT_EXTRAS.items():
        assert expected in run(command, *line.split())
    assert "Size and vocabulary" in (tmp_path / "report.html").read_text(encoding="utf-8")
    for option, extra in [("--kind=lstm", "neural"), ("--scheduler=127.0.0.1:1", "distributed")]:
        line = [command, "lm", "train", "books", "-o", "no.model", option]
        [message] = subprocess.run(
            line, cwd=tmp_path, capture_output=True, text=True
        ).stderr.splitlines()
        assert message.endswith(f'pip install ".[{extra}]"')

    copy = tmp_path / "repository"
    shutil.copytree(
        ROOT / "textstats", copy / "textstats", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    git = program("git"), "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Copy"]):
        run(*git, *step)
    run(
        uv,
        "pip",
        "install",
        "--python",
        python,
        "--reinstall-package",
        "textstats",
        f"git+{copy.as_uri()}",
    )
    assert run(command, "--version").strip() == ts.__version__
