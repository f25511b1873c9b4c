PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint build reference clean

run: build
	$(BIN)/vsop examples/tour.vsop

test: lint
	$(BIN)/pytest -q -n auto
	VSOP_UNCOMPILED=1 $(BIN)/pytest -q -n auto tests/kernel tests/algebra

lint: build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: build
	$(BIN)/python docs/make_reference.py

# Recompiles only the kernel modules that changed.
build: $(VENV)/installed
	$(BIN)/python setup.py -q build_ext --inplace

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --no-compile "setuptools>=77" "Cython>=3.1" wheel
	$(BIN)/pip install -q --no-compile --no-build-isolation -e ".[dev]"
	touch $@

clean:
	rm -rf $(VENV) build *.egg-info vsop/kernel/*.so
