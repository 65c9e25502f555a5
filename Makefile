# Each target installs what it needs on first use, and again when a dependency file changes.

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
NPM_CI := npm ci --no-audit --no-fund --loglevel=error
BIOME_ON_EDITOR_PAGES := cd extension && npx biome check --config-path . ../e2e/editors/src ../e2e/editors/build.mjs

RUNTIME := .venv/.runtime-installed
DEVELOPMENT := .venv/.development-installed
BUILD_TOOLS := extension/node_modules/.build-tools-installed
NODE_TOOLS := extension/node_modules/.all-installed
EDITORS := e2e/editors/node_modules/.all-installed
BENCHMARKS ?= $(basename $(notdir $(filter-out benchmarks/_%,$(sort $(wildcard benchmarks/*.py)))))

.PHONY: run test lint format extension bench wheel browser-code browsers servers editors prerequisites
.NOTPARALLEL:

run: $(RUNTIME) browser-code
	@$(BIN)/tonedown serve $(ARGS)

test: $(DEVELOPMENT) $(NODE_TOOLS) browser-code editors browsers servers
	cd extension && npm test
	$(BIN)/pytest $(ARGS)

lint: $(DEVELOPMENT) $(NODE_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd extension && npm run lint
	$(BIOME_ON_EDITOR_PAGES) --error-on-warnings

format: $(DEVELOPMENT) $(NODE_TOOLS)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	cd extension && npm run format
	$(BIOME_ON_EDITOR_PAGES) --write

extension: $(NODE_TOOLS) browser-code
	cd extension && npm run lint:stores

bench: $(DEVELOPMENT) browser-code editors browsers
	@failed=; for name in $(BENCHMARKS); do \
		printf '\n== %s\n' $$name; $(BIN)/python -m benchmarks.$$name || failed="$$failed $$name"; \
	done; [ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

wheel: $(DEVELOPMENT)
	$(BIN)/python -m build --quiet

browser-code: $(BUILD_TOOLS)
	@cd extension && npm run --silent build

editors: $(EDITORS)
	@cd e2e/editors && npm run --silent --if-present build

browsers: $(DEVELOPMENT)
	@scripts/install-programs chromium firefox-esr fonts-noto-color-emoji
	@command -v chromium >/dev/null || $(BIN)/playwright install chromium

servers:
	@scripts/install-programs nginx postgresql redis-server

prerequisites:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "Python 3.11 or newer is needed: install it, or name it, as in make PYTHON=python3.12." >&2; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || \
		{ echo "Python's venv module is needed: on Debian and Ubuntu, install python3-venv." >&2; exit 1; }
	@node -e 'process.exit(Number(parseInt(process.versions.node) < 20))' 2>/dev/null && command -v npm >/dev/null || \
		{ echo "Node 20 or newer is needed, with npm: see https://nodejs.org." >&2; exit 1; }

$(BIN)/pip: | prerequisites
	@$(PYTHON) -m venv .venv

# As a constraint, requirements.txt fixes versions and adds no package, so PyTorch stays out.
$(RUNTIME): setup.cfg requirements.txt | $(BIN)/pip
	@echo "Installing the Python packages into .venv ..."
	@$(PIP) --constraint requirements.txt --editable .
	@touch $@

$(DEVELOPMENT): setup.cfg requirements.txt | $(BIN)/pip
	@echo "Installing the Python packages for development, PyTorch among them, into .venv ..."
	@$(PIP) --requirement requirements.txt --editable '.[dev]'
	@touch $(RUNTIME) $@

$(BUILD_TOOLS): extension/package-lock.json | prerequisites
	@echo "Installing the browser code's build tools ..."
	@cd extension && $(NPM_CI) --omit=dev
	@touch $@

$(NODE_TOOLS): extension/package-lock.json | prerequisites
	@cd extension && $(NPM_CI)
	@touch $(BUILD_TOOLS) $@

$(EDITORS): e2e/editors/package-lock.json | prerequisites
	@cd e2e/editors && $(NPM_CI)
	@touch $@
