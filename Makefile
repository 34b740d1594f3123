PYTHON ?= python3
BIN := .venv/bin
# Where PyTorch's wheel page is out of reach, each retry makes pip wait on it again for every package.
install = $(BIN)/python -m pip install --retries 0 -r $(1) || $(BIN)/python -m pip install --retries 3 -r $(1)

.PHONY: run test lint setup

run: .venv/app-installed
	$(BIN)/python -m embedcore app $(FLAGS)

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(FLAGS)

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/dev-installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app-installed: requirements.txt | $(BIN)/python
	$(call install,requirements.txt)
	touch $@

.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(call install,requirements-dev.txt)
	touch $@ .venv/app-installed
