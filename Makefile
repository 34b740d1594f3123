PYTHON ?= python3
BIN := .venv/bin
# One for each core, within a container's quota. Each takes about 2 GB.
WORKERS ?= $(shell $(BIN)/python -c 'from embedcore.resources.machine import cpu_count; print(max(cpu_count(), 2))')
# Where PyTorch's wheel page is out of reach, each retry makes pip wait on it again for every package.
install = $(BIN)/python -m pip install --retries 0 -r $(1) || $(BIN)/python -m pip install --retries 3 -r $(1)

# Idle threads of BLAS and OpenMP would spin on the core that another worker needs.
PYTEST = OMP_WAIT_POLICY=passive OPENBLAS_THREAD_TIMEOUT=4 $(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder

.PHONY: run quick test lint setup

run: .venv/app-installed
	$(BIN)/python -m embedcore app $(FLAGS)

test: .venv/dev-installed
	$(PYTEST) $(FLAGS)

quick: .venv/dev-installed
	$(BIN)/ruff check
	TEST_CACHE=$(CURDIR)/.pytest_cache/embedcore $(PYTEST) -q -m "not slow and not hub" $(FLAGS)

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
