PYTHON ?= $(or $(shell command -v python$$(cat .python-version)),python3)
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal

# Without bytecode, every start would compile the sources again.
unexport PYTHONDONTWRITEBYTECODE

# The kernel under AddressSanitizer and UBSan, which watch Python's allocator too.
SANITIZER = $(shell $(CC) -print-file-name=libasan.so) $(shell $(CC) -print-file-name=libstdc++.so)
CHECKED = VSOP_CHECKED=1 PYTHONPATH=build/checked PYTHONMALLOC=malloc LD_PRELOAD="$(SANITIZER)" \
	ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=0:allocator_may_return_null=1
MINUTES ?= 10
# Installing and linting use one core each, so they go beside the compiler.
TOGETHER = $(MAKE) --no-print-directory -j4

.PHONY: run test soak checked lint build playground reference bench peer-check least-check package-check clean

run: build
	$(BIN)/vsop examples/tour.vsop

test:
	$(TOGETHER) lint checked
	$(TOGETHER) build
	$(PYTEST) --ignore tests/kernel
	VSOP_UNCOMPILED=1 $(PYTEST) tests/kernel
	$(CHECKED) $(PYTEST) --capture=sys tests/kernel tests/algebra/test_cost_bounds.py

# Graphillion has no wheel for this Python, and takes minutes to compile.
peer-check: build
	$(BIN)/pip install -q graphillion
	$(PYTEST) tests/kernel tests/interop/test_graphillion.py tests/families/test_graph_sets.py

# The kernel's seeded tests in the checked build, with new seeds until the time is up.
soak: build checked
	@end=$$(($$(date +%s) + 60 * $(MINUTES))); while seed=$$(date +%s); [ $$seed -lt $$end ]; do \
		echo "VSOP_SEED=$$seed"; \
		VSOP_SEED=$$seed $(CHECKED) $(PYTEST) --capture=sys -m seeded tests/kernel || exit; \
	done

# It shares its C files with the usual build, and keeps clear of the egg-info that pip is writing.
checked: $(VENV)/built
	VSOP_CHECKED=1 $(BIN)/python setup.py -q egg_info --egg-base build \
		build --build-lib build/checked --build-temp build/checked-objects

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A static folder for any web host. Pyodide and Graphviz come from npm.
playground: build
	$(BIN)/python playground/build.py

reference: build
	$(BIN)/python docs/make_reference.py

# VSOP_ORIGINAL names the program of VSOP 1.43, and VSOP_DATA the folder of public data sets.
bench: build
	VSOP_SKIP_KERNEL=1 $(BIN)/pip install -q --no-build-isolation -e ".[dev,bench]"
	$(BIN)/pip install -q --no-deps pysubgroup # it would downgrade NumPy
	$(BIN)/python benchmarks/run.py

least-check:
	$(PYTHON) tests/least_versions.py

package-check: build
	$(BIN)/python tests/package_check.py

build:
	@$(TOGETHER) $(VENV)/installed $(VENV)/built
	$(BIN)/python -m compileall -q vsop hrm grammar

# Recompiles only the kernel modules that changed.
$(VENV)/built: $(VENV)/tools $(wildcard vsop/kernel/*/*.py vsop/kernel/*/*.pxd)
	$(BIN)/python setup.py -q build_ext --inplace
	touch $@

$(VENV)/installed: $(VENV)/tools
	VSOP_SKIP_KERNEL=1 $(BIN)/pip install -q --no-compile --no-build-isolation -e ".[dev]"
	touch $@

$(VENV)/tools: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --no-compile "setuptools>=84.2.1" "Cython>=3.3.2" wheel
	touch $@

clean:
	rm -rf $(VENV) build *.egg-info vsop/kernel/*/*.so
