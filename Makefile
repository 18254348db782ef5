PYTHON ?= python3
PORT ?= 8080

BIN := .venv/bin
UV := $(BIN)/uv
SAM := .tools/sam/bin/sam
TEST_TOOLS := $(patsubst %,.tools/%/installed,sam ministack lambda)
CONSOLE_SOURCES := $(shell find console -name node_modules -prune -o -name dist -prune -o -type f ! -name schema.d.ts -print)
# One more than there are cores, since tests often wait for a browser, an emulator or a timer.
WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
CONSOLE := $(if $(shell command -v npm),console/dist/index.html)

# Nothing that make starts may reach an AWS account.
export AWS_ACCESS_KEY_ID := local
export AWS_SECRET_ACCESS_KEY := local
export AWS_DEFAULT_REGION := us-east-1
export AWS_EC2_METADATA_DISABLED := true
export SAM_CLI_TELEMETRY := 0
unexport AWS_PROFILE AWS_SESSION_TOKEN

.PHONY: help setup run quick test needs lint lint-python lint-console pytest bench docs openapi sam-local pins
.DELETE_ON_ERROR:

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1|\2/p' Makefile | awk -F'|' '{printf "%-18s %s\n", $$1, $$2}'

setup: .venv/installed $(CONSOLE) ## Install Signoff into .venv and build the console
	@test -n "$(CONSOLE)" || echo "Node.js is missing, so the console was not built. The API works without it."

run: setup ## Serve the demo
	$(BIN)/signoff serve --demo --port $(PORT) --data .signoff/demo

quick: .venv/installed ## Run the linters and the tests that need no emulator or browser
	$(MAKE) lint-python
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup -m "not deployment and not artefact and not browser and not slow"

test: needs ## Run every check and test
	$(MAKE) --jobs $(WORKERS) lint-console lint $(TEST_TOOLS) setup
	$(MAKE) pytest

needs:
	@command -v npm >/dev/null || { echo "The tests need Node.js 20.19 or later: https://nodejs.org"; exit 1; }
	@command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null || \
		{ echo "The tests need Chromium on PATH, as from: apt-get install chromium-headless-shell"; exit 1; }

lint-python: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint: lint-python docs .tools/sam/installed ## Check the Python code and the template
	$(BIN)/cfn-lint template.yaml
	$(SAM) validate --lint

lint-console: console/node_modules/.package-lock.json ## Check the console and run its unit tests
	cd console && npm run lint && npm run typecheck && npm test

pytest: setup $(TEST_TOOLS) ## Run the Python and browser tests
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder --durations 10

docs: .venv/installed ## Build the manual as a site in .tools/site, and check its links
	$(BIN)/mkdocs build --strict

bench: .tools/bench/installed $(CONSOLE) ## Measure Signoff beside SpiffWorkflow and DBOS
	.tools/bench/bin/python -m benchmarks $(ARGS)

openapi: .venv/installed console/node_modules/.package-lock.json ## Write the OpenAPI document and the console's types and tables
	$(BIN)/python -m signoff.openapi
	$(BIN)/python -m signoff.tables
	cd console && npm run types

sam-local: setup .tools/sam/installed .tools/ministack/installed ## Serve the API from Lambda containers (needs Docker)
	scripts/sam-local

COMPILE := $(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

pins: .venv/installed ## Compile the requirements files; ARGS=--upgrade moves them on
	$(COMPILE) $(ARGS) pyproject.toml --group dev -o requirements/dev.txt
	$(COMPILE) $(ARGS) --group layer --constraint requirements/dev.txt -o layers/core/requirements.txt
	$(COMPILE) $(ARGS) pyproject.toml --group bench --constraint requirements/dev.txt -o requirements/bench.txt
	$(COMPILE) $(ARGS) --group lambda -o requirements/lambda.txt
	$(COMPILE) $(ARGS) --group sam -o requirements/sam.txt
	$(COMPILE) $(ARGS) --group ministack -o requirements/ministack.txt

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Signoff needs Python 3.11 or later. Name one: make PYTHON=python3.13"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements/dev.txt uv

.venv/installed: pyproject.toml requirements/dev.txt | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --requirement requirements/dev.txt --editable .
	@touch $@

.tools/bench/installed: ALSO := --editable .

.tools/%/installed: requirements/%.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python $(@D)
	$(UV) pip install --quiet --python $(@D)/bin/python --requirement $< $(ALSO)
	@touch $@

console/node_modules/.package-lock.json: console/package-lock.json
	cd console && npm ci --no-audit --no-fund

console/dist/index.html: console/node_modules/.package-lock.json $(CONSOLE_SOURCES)
	cd console && npm run build
