VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
TOOLS := $(or $(TRUEGREEN_TOOLS),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/truegreen-dev)
DIST ?= dist
TRUEGREEN := bin/truegreen
INSTALLERS := $(filter-out %/lib.sh,$(wildcard scripts/tools/*.sh))
LIVE_INSTALLERS := $(wildcard scripts/tools/live/*.sh)

# These reach the command through the environment, so that each stays one word.
export ONLY MODULE FILE LAYER MAX_ITER AGENT TIME_BUDGET COST_BUDGET TRIALS

# $(call flag,VALUE,FLAG) gives the flag, unless the value is empty or says no.
flag = $(if $(filter-out 0 false no,$(1)),$(2))

.PHONY: build dist demo demo-chat test test-race faults test-live trials tools lint vsix install layer-list layer-gate layer-climb layer-fix-loop layer-overnight \
	bench bench-mutants screenshot test-growth-list test-growth-once test-growth-loop $(INSTALLERS) $(LIVE_INSTALLERS)

build:
	@scripts/need-toolchain
	go build -ldflags '-X main.version=$(VERSION)' -o $(TRUEGREEN) ./cmd/truegreen

dist:
	@scripts/need-toolchain
	@scripts/dist "$(VERSION)" "$(DIST)"

demo: build
	@scripts/demo "$(CURDIR)/$(TRUEGREEN)"

demo-chat: build
	@scripts/demo-chat "$(CURDIR)/$(TRUEGREEN)"

test: tools
	"$(TOOLS)/bin/gotestsum" --format pkgname -- -timeout 14m $(TESTFLAGS) ./...

# The packages whose goroutines share state. Their tests also check for leaked ones.
test-race: tools
	"$(TOOLS)/bin/gotestsum" --format pkgname -- -race -vet=off -parallel 4 -skip Gigabyte ./lsp ./loop/journal ./loop/internal/proc ./loop/internal/play

faults: tools
	"$(TOOLS)/bin/gotestsum" --format testname -- -timeout 0 -parallel 6 ./cmd/truegreen -run '^TestKill$$' -kill-seeds 200

test-live: tools $(LIVE_INSTALLERS)
	"$(TOOLS)/bin/gotestsum" --format standard-verbose -- -tags live -p 1 -timeout 0 -run '^TestLive' $(TESTFLAGS) ./...

trials: tools
	"$(TOOLS)/bin/gotestsum" --format testname -- -timeout 0 ./cmd/truegreen -run "Trials/$$TRIALS" -all-trials

tools:
	@scripts/need-toolchain
	@$(MAKE) --no-print-directory $(if $(shell command -v flock),-j) $(INSTALLERS)

$(INSTALLERS) $(LIVE_INSTALLERS):
	@$@

lint: tools
	scripts/lint

vsix: build
	editors/vscode/package.sh $(TRUEGREEN) bin/truegreen.vsix

bench: build
	@scripts/bench/all "$(CURDIR)/$(TRUEGREEN)" "$$ONLY"

bench-mutants: build
	@scripts/bench/mutants "$(CURDIR)/$(TRUEGREEN)" "$$MODULE" "$$FILE"

screenshot: build tools
	scripts/screenshot

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(TRUEGREEN) "$(DESTDIR)$(PREFIX)/bin/truegreen"

layer-list: build
	$(TRUEGREEN) layers

layer-gate: build
	$(TRUEGREEN) gate $(if $(LAYER),"$$LAYER")

layer-climb: build
	$(TRUEGREEN) climb

layer-fix-loop: build
	$(TRUEGREEN) fix $(if $(LAYER),"$$LAYER") $(if $(MAX_ITER),--rounds "$$MAX_ITER") $(if $(AGENT),--agent "$$AGENT") $(call flag,$(DRY_RUN),--dry-run)

GROW = $(TRUEGREEN) grow "$${LAYER:-unit}" $(if $(FILE),--file "$$FILE") $(call flag,$(SKIP_LIVE),--skip-live)
GROW_LOOP = $(GROW) $(if $(AGENT),--agent "$$AGENT") $(call flag,$(DRY_RUN),--dry-run)

test-growth-list: build
	$(GROW) --list

test-growth-once: build
	$(GROW_LOOP) --rounds 1

test-growth-loop: build
	$(GROW_LOOP) $(if $(MAX_ITER),--rounds "$$MAX_ITER")

# The run is detached, so closing the terminal only stops the watching.
layer-overnight: build
	@started=$$($(TRUEGREEN) fix $(if $(LAYER),"$$LAYER") $(if $(AGENT),--agent "$$AGENT") --detach \
		--rounds "$${MAX_ITER:-12}" --time-budget "$${TIME_BUDGET:-8h}" $(if $(COST_BUDGET),--cost-budget "$$COST_BUDGET")) && \
	echo "$$started" && $(TRUEGREEN) watch "$$(echo "$$started" | sed 's/^Started run \([^.]*\)\..*/\1/')"
