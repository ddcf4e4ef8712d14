"""Quote a number from a page's stored outputs, so that no copy of it can go stale."""

import re

from tools import pages
from tools.settings import NBS_PATH

_QUOTE = re.compile(r"<!-- from (\S+): (.+?) -->")


def _shown(page: str) -> str:
    cells = pages.code_cells(pages.read(NBS_PATH / f"{page}.ipynb"))
    forms = (
        out.get("data", {"text/plain": out.get("text", "")}) for c in cells for out in c.outputs
    )
    texts = (form.get("text/markdown") or form.get("text/plain", "") for form in forms)
    return " ".join(" ".join(texts).split())


def with_quotes(text: str) -> str:
    """`text` with each `<!-- from PAGE: PATTERN -->` replaced by the pattern's first group."""

    def quote(request: re.Match[str]) -> str:
        if not (found := re.search(request[2], _shown(request[1]))):
            raise ValueError(f"The outputs of {request[1]} no longer match {request[2]!r}.")
        return found[1]

    return _QUOTE.sub(quote, text)
