# Set-up only: makes .venv from the lock, then hands over. `make ARGS="--study published"` passes flags.
PYTHON ?= python3
BIN := .venv/bin

all: .venv/ready
	@$(BIN)/python -m lagnet run $(ARGS)

test: .venv/ready
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

test-slow: .venv/ready
	$(BIN)/python -m pytest -m slow -s $(ARGS)

lint: .venv/ready
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

docs: .venv/ready
	$(BIN)/python docs/settings_page.py
	$(BIN)/python docs/api_page.py

# The stamp holds the checkout's path, so a moved or half-finished install is done again.
ifneq ($(shell cat .venv/ready 2>/dev/null),$(CURDIR))
.PHONY: .venv/ready
AFRESH := --force-reinstall
endif
.venv/ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("lagnet needs Python 3.11 or later: make PYTHON=...")'
	@echo "Installing into .venv; this takes a minute or two."
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --no-deps $(AFRESH) --requirement requirements.txt --editable .
	@pwd -P > $@

.PHONY: all test test-slow lint docs
