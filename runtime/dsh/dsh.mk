# The dsh bridge. The including Makefile defines and builds RELEASE_BIN and TEST_BIN.

# A package.json, pnpm-workspace.yaml and pnpm-lock.yaml that pin the dsh to test against.
DSH_PINS ?= ../shared/dsh/install
DSH_TESTS ?= tests/dsh/*.test.js

WITH_NODE := PATH="$(CURDIR)/target/tools/bin:$$PATH"
PRETTIER := runtime/dsh/node_modules/.bin/prettier --config runtime/dsh/.prettierrc.json --log-level warn runtime/dsh tests/dsh
DSH_TEST_PACKAGE := target/dsh-test

.PHONY: dsh-lint dsh-format dsh-dist dsh-test dsh-install

dsh-lint: runtime/dsh/node_modules/.package-lock.json
	$(WITH_NODE) runtime/dsh/node_modules/.bin/tsc --project runtime/dsh
	$(WITH_NODE) runtime/dsh/node_modules/.bin/eslint --config runtime/dsh/eslint.config.js --max-warnings 0 runtime/dsh tests/dsh
	$(WITH_NODE) $(PRETTIER) --check

dsh-format: runtime/dsh/node_modules/.package-lock.json
	$(WITH_NODE) $(PRETTIER) --write

dsh-dist: runtime/dsh/node_modules/.package-lock.json $(RELEASE_BIN)
	$(WITH_NODE) node runtime/dsh/scripts/pack.js $(RELEASE_BIN) dist

dsh-test: runtime/dsh/node_modules/.package-lock.json tests/dsh/node_modules/.package-lock.json dsh-install $(TEST_BIN)
	scripts/node-tools.sh chromium
	rm -rf $(DSH_TEST_PACKAGE)
	$(WITH_NODE) node runtime/dsh/scripts/pack.js $(TEST_BIN) $(DSH_TEST_PACKAGE)
	$(WITH_NODE) STOCKADE_BIN="$(abspath $(TEST_BIN))" node tests/dsh/support/prepare.js
	$(WITH_NODE) STOCKADE_BIN="$(abspath $(TEST_BIN))" node --test --test-concurrency=1 --test-timeout=300000 --test-reporter=spec $(DSH_TESTS)

dsh-install: target/tools/dsh/.installed

target/tools/bin/node:
	scripts/node-tools.sh node

target/tools/dsh/.installed: $(wildcard $(DSH_PINS)/pnpm-lock.yaml) | target/tools/bin/node
	scripts/node-tools.sh dsh $(DSH_PINS)
	touch $@

%/node_modules/.package-lock.json: %/package-lock.json | target/tools/bin/node
	cd $* && $(WITH_NODE) npm ci --no-audit --no-fund
