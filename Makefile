PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
CONDA_PYTHON := build/conda/bin/python
BIOME := build/biome/bin/biome
CURRENT_MINIZINC := build/minizinc/node_modules/minizinc/package.json
C_FILES := $(shell find solvers -name '*.[ch]')

.PHONY: compare test test-slow lint bench soak sanitize install-check install-check-conda

compare: $(READY)
	$(BIN)/python -m harness compare $(ARGS)

test: $(READY)
	$(BIN)/python -m pytest -n 2 --dist worksteal -m "not slow" $(ARGS)

test-slow: $(READY) $(CURRENT_MINIZINC)
	$(BIN)/python -m pytest -n 2 --dist worksteal -m slow $(ARGS)

lint: $(READY) $(BIOME)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings
	$(CC) -fsyntax-only -std=gnu11 -Wall -Wextra -Wshadow -Werror \
		-Wno-unused-parameter -Wno-missing-field-initializers \
		-I"$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
		$(filter %.c,$(C_FILES))

bench: $(READY)
	$(BIN)/python -m pytest benchmarks -s --benchmark-columns=min,median,rounds $(ARGS)

soak: $(READY)
	SOAK_KILLS=100 $(BIN)/python -m pytest tests/running/test_soak.py -s

# The tests of the C code, many times over, on a build with the address and undefined-behaviour checks.
sanitize: $(READY)
	CFLAGS="-g -fsanitize=address,undefined -fno-sanitize-recover=all" \
		$(BIN)/python setup.py -q build_ext --force -b build/sanitized -t build/objects
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) libstdc++.so.6" \
		ASAN_OPTIONS=detect_leaks=0 PYTHONPATH=build/sanitized NATIVE_ROUNDS=25 LEARN_ROUNDS=5 MODEL_ROUNDS=5 \
		$(BIN)/python -P -m pytest -s --import-mode=importlib -k "native or learn" \
		tests/search/test_native.py tests/search/test_learn*.py tests/model/test_global_constraints.py \
		tests/engines/test_problems.py

# A wheel, an sdist and a git URL, each into a clean environment outside the checkout.
install-check: $(READY)
	$(BIN)/python -m pytest tests/installing $(ARGS)

# The same on Python 3.14 from conda-forge, whose builds lack some Linux calls, such as memfd_create.
install-check-conda: $(READY) $(CONDA_PYTHON)
	INSTALL_PYTHON=$(abspath $(CONDA_PYTHON)) $(BIN)/python -m pytest tests/installing $(ARGS)

$(CONDA_PYTHON):
	micromamba create --yes --quiet --prefix $(abspath build/conda) \
		--override-channels --channel conda-forge python=3.14 pip

# The linter and formatter of the page's script and styles.
$(BIOME):
	micromamba create --yes --quiet --prefix $(abspath build/biome) \
		--override-channels --channel conda-forge biome=2.4

# MiniZinc 2.10.0, as its makers build it for WebAssembly. The tests also use the one on PATH.
$(CURRENT_MINIZINC):
	npm install --silent --no-save --no-package-lock --prefix build/minizinc minizinc@4.5.1

$(READY): pyproject.toml setup.py $(C_FILES)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev,z3,highs,cpmpy,xcsp3,cluster]"
	$(BIN)/python -m compileall -q harness solvers
	touch $@
