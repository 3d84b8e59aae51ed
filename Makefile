# Everything is installed into .venv. Needs Python 3.14, Rust 1.100 and make.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := Cargo.toml Cargo.lock $(shell find rust -name '*.rs' -o -name Cargo.toml)

.PHONY: install demo docs test lint notices wheel

install: .venv/built

.venv/tools: pyproject.toml
	@echo "Installing the Python tools into .venv."
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --upgrade pip
	@$(BIN)/python -m pip install --quiet --group dev
	@# vpype 1.15 works on Python 3.14, though its metadata stops at 3.13.
	@$(BIN)/python -m pip install --quiet --ignore-requires-python "vpype>=1.15"
	@touch $@

.venv/built: .venv/tools $(SOURCES)
	@echo "Building the solver, which takes a few minutes the first time."
	@. $(BIN)/activate && PIP_QUIET=1 maturin develop --release --locked --quiet
	@touch $@

demo: install
	@mkdir -p out
	@echo "Finding a tour through a million random points."
	@$(BIN)/claec-tsp generate uniform 1000000 --seed 1000000 -o out/million.tsp
	@$(BIN)/claec-tsp solve out/million.tsp --effort fast -o out/million.tour --plot out/million.png
	@echo "The tour is in out/million.tour, and its picture in out/million.png."

# Fails on a broken link.
docs: .venv/tools
	$(BIN)/mkdocs build

test: install
	cargo test --locked --workspace --exclude claec-tsp-py
	$(BIN)/python -m pytest --numprocesses 2 --dist worksteal

lint: install docs
	cargo fmt --all --check
	. $(BIN)/activate && cargo clippy --locked --workspace --all-targets -- -D warnings
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml claec_tsp._core
	$(BIN)/python tools/notices.py | cmp - THIRD-PARTY-NOTICES

notices: .venv/tools
	$(BIN)/python tools/notices.py > THIRD-PARTY-NOTICES

wheel: .venv/tools
	. $(BIN)/activate && maturin build --release --locked --sdist --out dist
