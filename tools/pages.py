"""What the tools know about a page: its directives, set-up cell and fingerprint."""

import ast
import hashlib
import re
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from tools.settings import BRANCH, NBS_PATH, REPO_URL

_SETUP = """\
#| hide
# On Colab this cell installs textstats. Anywhere else it does nothing.
import os
import subprocess
import sys
from pathlib import Path

if "google.colab" in sys.modules:
    repo_url = "{repo_url}"
    repo_url = os.environ.get("TEXTSTATS_REPO_URL", repo_url)
    wheels = sorted(Path().glob("textstats-*.whl"))
    if not wheels and not repo_url:
        raise RuntimeError("Upload a textstats wheel, or set repo_url in this cell.")
    source = str(wheels[-1]) if wheels else f"git+{{repo_url}}@{branch}"{with_extra}
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", source], check=True)"""
_WITH_EXTRA = """
    source = f"{{source}}[{extra}]" if wheels else f"textstats[{extra}] @ {{source}}\""""
_SIGNS_OF_EXTRAS = {
    "pretrained": re.compile(r"textstats\.pretrained"),
    "distributed": re.compile(r"from distributed import"),
    "neural": re.compile(r"neural\.(backend|network)|(FeedForward|Recurrent|Transformer)[LC]"),
}


def needed_extra(notebook: NotebookNode) -> str | None:
    """The package's extra that a page's code needs, if any."""
    code = "\n".join(cell.source for cell in code_cells(notebook))
    return next((extra for extra, sign in _SIGNS_OF_EXTRAS.items() if sign.search(code)), None)


def setup_source(extra: str | None = None, repo_url: str = REPO_URL, branch: str = BRANCH) -> str:
    """The first cell of every page. `branch` may be a tag."""
    with_extra = _WITH_EXTRA.format(extra=extra) if extra else ""
    return _SETUP.format(repo_url=repo_url, branch=branch, with_extra=with_extra)


def all_pages() -> list[Path]:
    return sorted(p for p in NBS_PATH.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def directives(cell: NotebookNode) -> dict[str, str]:
    """A cell's `#| name value` and `#| name: value` lines."""
    lines = (line[2:].strip() for line in cell.source.splitlines() if line.startswith("#|"))
    return {name.rstrip(":"): value for name, _, value in (line.partition(" ") for line in lines)}


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The code cells after the set-up cell."""
    return [cell for cell in notebook.cells[1:] if cell.cell_type == "code"]


def fingerprint(notebook: NotebookNode) -> str:
    """A digest of the page's code. Comments, directives and layout do not count."""
    digest = hashlib.sha256()
    for cell in code_cells(notebook):
        # A closing semicolon hides the cell's value.
        digest.update(b";" * cell.source.rstrip().endswith(";"))
        for node in ast.walk(ast.parse(TransformerManager().transform_cell(cell.source))):
            # ast.dump and ast.unparse differ between Python versions; kinds and leaves do not.
            leaves = [
                value
                for _, field in ast.iter_fields(node)
                for value in (field if isinstance(field, list) else [field])
                if isinstance(value, str | bytes | int | float) and value != ""
            ]
            if leaves or not isinstance(node, ast.Constant):
                digest.update(ascii((type(node).__name__, leaves)).encode())
    return digest.hexdigest()[:16]


def is_stale(notebook: NotebookNode) -> bool:
    """Whether the stored outputs came from other code."""
    return bool(notebook.metadata.get("textstats", {}).get("fingerprint") != fingerprint(notebook))


def is_slow(notebook: NotebookNode) -> bool:
    return bool(notebook.metadata.get("textstats", {}).get("slow"))
