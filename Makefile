PYTHON ?= python3
VENV ?= .venv
STACK ?= rollbook
BIN := $(VENV)/bin
PIP := -m pip --quiet --disable-pip-version-check

# Two more, both on Lambda's Python: one for the tests, and one for SAM, whose pins clash with ours.
VENV313 := $(VENV)-313
SAM := $(VENV)-sam
# And one for openapi-python-client, whose pins clash too.
GENERATOR := $(VENV)-generator
NODE_TOOLS := tests/node_modules
FOUNDRY_TYPES := .build/foundry-types

# Nothing here but `deploy` may find real AWS credentials, or go looking for them.
OFFLINE := env -u AWS_PROFILE -u AWS_REGION AWS_ACCESS_KEY_ID=testing AWS_SECRET_ACCESS_KEY=testing \
	AWS_DEFAULT_REGION=eu-west-1 AWS_EC2_METADATA_DISABLED=true SAM_CLI_TELEMETRY=0

.PHONY: help serve test lint lint-foundry build deploy test-artifact test-peers test-releases test-generated bench soak console docs pins native

help: ## List these commands
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F ':.*## ' '{printf "make %-14s %s\n", $$1, $$2}'

serve: $(VENV)/.serve ## Run the service on this machine; ARGS="--port 9000" passes options
	@$(BIN)/rollbook serve --data .rollbook $(ARGS)

# The tests start many processes, and without cached bytecode each would compile the package again.
test: $(VENV)/.test ## Run the tests; ARGS goes to pytest, and ROLLBOOK_TESTS=full searches further
	$(OFFLINE) PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --maxprocesses 4 -p no:schemathesis $(ARGS)

lint: $(VENV)/.test $(NODE_TOOLS)/.installed ## Check style, types, layers and the template
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(NODE_TOOLS)/.bin/eslint --config tests/javascript/eslint.config.mjs
	node tests/javascript/types.mjs
	node tests/javascript/bundle.mjs --check
	$(BIN)/pytest -q tests/javascript/check_the_checks.py
	$(OFFLINE) $(BIN)/cfn-lint template.yaml infra/monitoring.yaml

lint-foundry: $(VENV)/.test $(NODE_TOOLS)/.installed $(FOUNDRY_TYPES)/.installed ## Check the Foundry module against Foundry's types
	$(BIN)/pytest -q tests/plugins/foundry/check_types.py

build: $(SAM)/.python ## Build the arm64 Lambda package, in .build/arm64
	$(SAM)/bin/python infra/build.py arm64 .build/arm64

# SAM itself ignores AWS_REGION, and would take the profile's region in its place.
deploy: build $(SAM)/.sam ## Send it to AWS; STACK names the stack, and ARGS goes to `sam deploy`
	SAM_CLI_TELEMETRY=0 $(SAM)/bin/sam deploy --template-file .build/arm64/template.yaml \
		--stack-name $(STACK) --resolve-s3 --capabilities CAPABILITY_IAM CAPABILITY_AUTO_EXPAND \
		--confirm-changeset --no-fail-on-empty-changeset \
		$(if $(AWS_REGION),--region $(AWS_REGION)) $(ARGS)

# The package for this machine's architecture, with the runtime client that Lambda would supply.
native: $(VENV313)/.test $(SAM)/.sam .build/runtime/.installed
	$(SAM)/bin/python infra/build.py native .build/native

WITH_SAM := $(OFFLINE) ROLLBOOK_SAM=$(abspath $(SAM))/bin/sam

test-artifact: build native ## Run the built package under Lambda's runtime client (Linux)
	$(WITH_SAM) $(VENV313)/bin/pytest -q tests/artifact/check_*.py $(ARGS)

test-peers: $(VENV313)/.test ## Compare the odds with icepool's
	@$(VENV313)/bin/python -c 'import icepool' # Without it the tests would skip, and seem to pass.
	$(OFFLINE) $(VENV313)/bin/pytest -q -n auto --maxprocesses 4 \
		$(shell find tests -name 'test_*_icepool.py' | sort) $(ARGS)

test-releases: $(VENV)/.test ## Check that nothing a release offered or stored has broken
	@$(BIN)/python -m tests.releases.install
	$(OFFLINE) $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile \
		tests/releases/check_*.py $(ARGS)

test-generated: $(VENV)/.test $(GENERATOR)/.installed $(NODE_TOOLS)/.installed ## Generate clients from OpenAPI, and play with them
	$(OFFLINE) ROLLBOOK_OPENAPI_PYTHON_CLIENT=$(abspath $(GENERATOR))/bin/openapi-python-client \
		$(BIN)/pytest -q tests/generated/check_*.py $(ARGS)

BENCHMARKS := $(basename $(notdir $(wildcard tests/benchmarks/bench_$(or $(ONLY),*).py)))

bench: $(VENV313)/.test $(if $(filter bench_lambda,$(BENCHMARKS)),native) ## Run the benchmarks; ONLY=odds picks one
	@test -n "$(BENCHMARKS)" || { echo "There is no tests/benchmarks/bench_$(ONLY).py." >&2; exit 1; }
	@status=0; for each in $(sort $(BENCHMARKS)); do \
		$(WITH_SAM) $(VENV313)/bin/python -m tests.benchmarks.$$each || status=1; \
	done; exit $$status

soak: $(VENV)/.test ## Run the simulation of races and faults on 10,000 seeds
	$(OFFLINE) $(BIN)/python -m tests.simulation.soak --seeds 10000 $(ARGS)

console: $(NODE_TOOLS)/.installed ## Bundle the console and the plugins, after a change to their scripts or styles
	node tests/javascript/bundle.mjs

docs: $(VENV)/.test ## Write what is generated: the template's routes, OpenAPI, and the manual's tables
	$(BIN)/python infra/write_routes.py
	$(OFFLINE) $(BIN)/python -m docs.make_answers
	$(OFFLINE) $(BIN)/python -m rollbook.api.openapi
	$(BIN)/python -m docs.make_odds
	$(BIN)/python -m docs.make_games
	$(BIN)/python -m docs.make_reference
	$(BIN)/python -m docs.make_commands

COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

pins: $(VENV)/.test ## Write the requirements files from pyproject.toml; ARGS=--upgrade moves them on
	$(COMPILE) $(ARGS) pyproject.toml --group test --group lint -o tests/requirements.txt
	$(COMPILE) $(ARGS) --group lambda -c tests/requirements.txt -o functions/requirements.txt
	$(COMPILE) $(ARGS) --group deploy -o infra/requirements.txt
	$(COMPILE) $(ARGS) --group runtime -o tests/artifact/requirements.txt
	$(COMPILE) $(ARGS) --group generator -o tests/generated/requirements.txt

$(VENV)/.serve: pyproject.toml tests/requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Rollbook needs Python 3.11 or later: try make PYTHON=python3.13")'
	@echo "Installing into $(VENV) ..."
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@$(BIN)/python $(PIP) install --constraint tests/requirements.txt --editable .
	@touch $@

$(VENV)/.test: $(VENV)/.serve
	@echo "Installing the test tools ..."
	@$(BIN)/python $(PIP) install --requirement tests/requirements.txt
	@touch $@

$(VENV313)/.python $(SAM)/.python:
	@python=$$(infra/python313.sh) && "$$python" -m venv $(@D)
	@touch $@

$(VENV313)/.test: $(VENV313)/.python pyproject.toml tests/requirements.txt
	@echo "Installing into $(VENV313) ..."
	@$(VENV313)/bin/python $(PIP) install --requirement tests/requirements.txt --editable .
	@touch $@

$(SAM)/.sam: $(SAM)/.python infra/requirements.txt
	@echo "Installing SAM into $(SAM) ..."
	@$(SAM)/bin/python $(PIP) install --requirement infra/requirements.txt
	@touch $@

$(GENERATOR)/.installed: tests/generated/requirements.txt
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/python $(PIP) install --requirement $<
	@touch $@

$(NODE_TOOLS)/.installed: tests/package.json
	@echo "Installing the JavaScript tools ..."
	@cd tests && npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

# Unpacked, not installed: it depends on git repositories, for the canvas, which the module never uses.
$(FOUNDRY_TYPES)/.installed: tests/plugins/foundry/types-package.txt
	@rm -rf $(@D) && mkdir -p $(@D)
	@cd $(@D) && tar -xzf "$$(npm pack --silent "$$(cat $(abspath $<))")" --strip-components 1
	@touch $@

.build/runtime/.installed: $(SAM)/.python tests/artifact/requirements.txt
	@rm -rf $(@D)
	@$(SAM)/bin/python $(PIP) install --target $(@D) --requirement tests/artifact/requirements.txt
	@touch $@
