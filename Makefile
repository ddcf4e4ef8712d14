PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt

.PHONY: book test run quick course export lint bench kenlm constraints rehearse

book: export
	$(BIN)/python -m tools.run_pages --stale
	$(BIN)/python -m tools.build_book

test: lint
	$(BIN)/python -m tools.export --check
	$(BIN)/pytest -n 2 --dist loadgroup -m "not slow"

run: export
	$(BIN)/python -m tools.run_pages $(PAGES)

quick: .venv/dev.ready
	$(BIN)/pytest -n 2 -m slow

course: .venv/book.ready
	$(BIN)/python -m tools.course $(FOLDER)

export: .venv/book.ready
	$(BIN)/python -m tools.export

lint: .venv/dev.ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/dev.ready kenlm
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE TQDM_DISABLE=1 $(BIN)/python -m benchmarks $(ONLY)

rehearse: .venv/book.ready
	$(BIN)/python -m tools.rehearse $(PAGE)

kenlm: $(BIN)/lmplz

$(BIN)/lmplz: | .venv/dev.ready
	bash tools/install_kenlm.sh

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --all-extras --group dev -o constraints.txt

.venv/%.ready: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) -e ".[distributed,pretrained]" --group $*
	touch $@

$(BIN)/uv:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
