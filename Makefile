# Needs only Python 3.11 or later. Everything is installed into .venv, at pinned versions if
# they have wheels for this Python and processor, and otherwise at the newest that do.
PYTHON ?= python3
BIN := .venv/bin
INSTALLER ?= $(BIN)/python -m pip install
NOTEBOOKS ?= $(sort $(wildcard notebooks/*.ipynb))
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: lab audit test slides lint notebooks figures site benchmark quality mutants pins
.PRECIOUS: .venv/has-%

lab: .venv/has-course  ## Open your own copy of the course. ARGS="FOLDER --port=9000"
	$(BIN)/rfteach lab $(ARGS)

audit: .venv/has-course  ## Print the verdict on every claim
	$(BIN)/rfteach audit $(ARGS)

test: .venv/has-test  ## Unit, property and browser tests, and every notebook under nbval
	$(BIN)/rfteach lab build/course --no-open
	$(BIN)/pytest -n 2 --dist loadscope --nbval --nbval-current-env -m "not slides" $(ARGS)

slides: .venv/has-test build/site/index.html  ## Try the site's decks and explorers in Chromium
	$(BIN)/pytest -m slides tests/browser $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: .venv/has-course  ## Execute the lessons again and store their outputs
	$(BIN)/python -m tools.run_notebooks $(NOTEBOOKS)

figures: .venv/has-course
	$(BIN)/python -m tools.make_figures

site: .venv/has-docs  ## Build build/site. FRAMES=1 records the least of each explorer
	$(BIN)/python -m tools.make_site $(FRAMES)

build/site/index.html: $(NOTEBOOKS) $(wildcard rfteach/explore/*.* rfteach/slides/*.*)
	$(MAKE) site FRAMES=1

benchmark: .venv/has-peers  ## ARGS=--quick for a short run
	$(BIN)/python -m benchmarks.forests $(ARGS)

quality: .venv/has-course  ## Default train beside scikit-learn and ranger; ARGS=--help lists what R needs
	$(BIN)/python -m benchmarks.quality $(ARGS)

mutants: .venv/has-mutants  ## How many random edits the audit catches; slow. ARGS="--seed 7"
	$(BIN)/python -m tools.mutants $(ARGS)

pins:  ## Choose the versions afresh; needs uv
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--fork-strategy fewest --no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

# Only wheels, since a learner has no compiler. CI must pass with the pins, so it has no second try.
.venv/has-%: WANTED = --quiet --only-binary :all: $(INSTALLER_FLAGS) \
	--editable ".$(if $(filter course,$*),,[$*])"
.venv/has-mutants: INSTALLER_FLAGS = --no-binary yattag  # plain Python, but it has no wheel
.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv, which takes a few minutes the first time."
	@$(INSTALLER) --constraint constraints.txt $(WANTED) || { test -z "$$CI" && \
		echo "The pinned versions did not install. Trying the newest that have wheels here." && \
		$(INSTALLER) $(WANTED); }
	touch $@
