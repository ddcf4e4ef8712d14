PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt

.PHONY: book test run quick course export lint bench kenlm constraints rehearse versions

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
	$(BIN)/python -m tools.rehearse $(PAGES) $(addprefix --route=,$(ROUTES))

versions: test-lowest test-3.12 test-3.13

# The library's tests, on one Python with the newest packages, or on 3.11 with the lowest allowed.
# The test tools have no bounds, so the package's own dependencies are resolved first.
test-%: PLACE = $(CURDIR)/.venv/versions/$*
test-%: $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(subst lowest,3.11,$*) $(PLACE)
	$(BIN)/uv pip compile --quiet --python $(PLACE) --upgrade pyproject.toml --all-extras \
		--resolution $(if $(filter lowest,$*),lowest-direct,highest) -o $(PLACE)/pins.txt
	$(BIN)/uv pip install --quiet --python $(PLACE) -c $(PLACE)/pins.txt \
		-e ".[distributed,pretrained]" --group tests
	PATH="$$PATH:$(CURDIR)/$(BIN)" NUMBA_CACHE_DIR=$(PLACE)/numba PYTHONDONTWRITEBYTECODE= \
		$(PLACE)/bin/pytest -m "not slow" \
		--ignore tests/test_pages.py --ignore tests/test_site.py $(TESTS)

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
