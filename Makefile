PYTHON ?= python3
PORT ?= 9092

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: help demo test lint format schemas bench kafka

help:
	@sed -n 's/^\([a-z]*\):.*## /make \1\t/p' Makefile | expand -t 16

demo: .venv/installed ## Stream the bundled story
	@$(BIN)/socialtl demo

test: .venv/installed-dev ## Run the tests, or those named in TESTS. Needs Java 17 and Maven
	$(BIN)/pytest $(or $(TESTS),--numprocesses 4 --dist loadfile --no-loadscope-reorder)

lint: .venv/installed-dev ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed-dev ## Sort imports and format the code
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format

schemas: .venv/installed-dev ## Write schemas/ again from the record types
	$(BIN)/python -m schemas.generate

bench: .venv/installed-bench .venv/0.1/.venv/installed ## Measure speed, beside release 0.1, on the data in the folder DATA
	$(if $(DATA),,$(error name the data's folder: make bench DATA=FOLDER))
	$(BIN)/python -m benchmarks "$(DATA)" $(ONLY)

kafka: ## Run a throwaway Kafka on 127.0.0.1:PORT (9092)
	@exec deploy/kafka/run.sh $(PORT)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("socialtl needs Python 3.11 or later: make PYTHON=python3.12")'
	@echo "Installing socialtl, spaCy's English pipeline and the sentence encoder. This takes a minute or two, once." >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv >&2
	@$(INSTALL) . >&2
	@$(BIN)/python -c 'import socialtl; socialtl.ensure_pipeline(socialtl.Settings())'
	@touch $@

.venv/0.1/.venv/installed:
	@mkdir -p .venv/0.1
	@git archive 6c4763e | tar -x -C .venv/0.1
	@$(MAKE) -s -C .venv/0.1 .venv/installed

.venv/installed-%: .venv/installed
	@echo "Installing the $* extra." >&2
	@$(INSTALL) '.[$*]' >&2
	@touch $@
