package main

import (
	"strings"

	"github.com/spf13/cobra"
)

// examples holds those of each command, by its name.
var examples = map[string]string{
	"": `
truegreen gate                 # run the tests
truegreen fix --agent claude   # have an agent repair them, in a worktree
truegreen apply                # merge the fix into your files
truegreen verify               # judge what anyone did to your working tree`,
	"init": `
truegreen init   # then add layers, services and loops to the file`,
	"doctor": `
truegreen doctor          # exits 1 if something is missing
truegreen doctor --json`,
	"check": `
truegreen check                  # truegreen.json and every scenario
truegreen check scenarios/chat   # one folder`,
	"schema": `
truegreen schema scenario > scenario.schema.json
truegreen schema config`,
	"lsp": `
truegreen lsp   # the command for your editor to start`,
	"completion": `
source <(truegreen completion bash)   # in ~/.bashrc
source <(truegreen completion zsh)    # in ~/.zshrc, after compinit
truegreen completion fish > ~/.config/fish/completions/truegreen.fish`,
	"hooks": `
truegreen hooks                  # say where they are installed
truegreen hooks install claude`,
	"hooks list": `
truegreen hooks list --json`,
	"hooks install": `
truegreen hooks install claude                      # for everyone on this project
truegreen hooks install claude --local --layer ci   # for you, with one layer
truegreen hooks install cursor --user               # for you, in every project`,
	"hooks remove": `
truegreen hooks remove claude
truegreen hooks remove cursor --user`,
	"hooks run": `
truegreen hooks run claude < event.json   # replay an event`,
	"layers": `
truegreen layers
truegreen layers --json`,
	"gate": `
truegreen gate
truegreen gate ci --failed
truegreen gate --file price.go
truegreen gate chat --tag regression --repeat 5 --pass-rate 0.8
truegreen gate ci --shard 2/4 --timings timings.json --out shards/2.json
truegreen gate --junit junit.xml --github`,
	"climb": `
truegreen climb
truegreen climb --repeat 3   # run each case three times`,
	"fix": `
truegreen fix --agent search
truegreen fix --file price.go --agent ollama:qwen2.5-coder:7b
truegreen fix --resume --time-budget 2h --cost-budget 5
truegreen fix ci --agent-cmd 'my-agent --prompt-file "$TRUEGREEN_BRIEF"'`,
	"grow": `
truegreen grow --list --file price.go
truegreen grow --agent claude
truegreen grow chat --dry-run
truegreen grow --skip-live --rounds 8 --mutation-budget 10m`,
	"verify": `
truegreen verify
truegreen verify --base origin/main HEAD
truegreen verify --base origin/main HEAD --github --sarif truegreen.sarif`,
	"merge": `
truegreen merge shards                                 # every shard in a folder
truegreen merge shards --save-timings timings.json --junit junit.xml --github
truegreen merge 1.json 2.json --stale                  # although your files have moved on`,
	"loops": `
truegreen loops "suite green"
truegreen loops run go-suite-green --agent search`,
	"loops show": `
truegreen loops show go-suite-green`,
	"loops add": `
truegreen loops add python-suite-green`,
	"loops run": `
truegreen loops run go-suite-green --agent search
truegreen loops run nightly --rounds 8 --detach   # in the background
truegreen loops run nightly --resume              # go on where it stopped short`,
	"loops rearm": `
truegreen loops rearm nightly`,
	"schedule": `
truegreen schedule install nightly
truegreen schedule install go-suite-green --at "0 2 * * *" --agent claude`,
	"schedule list": `
truegreen schedule list
truegreen schedule list --all   # of every project`,
	"schedule install": `
truegreen schedule install   # every loop that has a "schedule"
truegreen schedule install go-suite-green --at "0 2 * * *" --agent claude`,
	"schedule remove": `
truegreen schedule remove nightly`,
	"runs": `
truegreen runs --limit 5
truegreen runs --json`,
	"show": `
truegreen show
truegreen show 4f2a --json   # the start or end of an id is enough
truegreen show 4f2a --junit junit.xml --sarif truegreen.sarif`,
	"watch": `
truegreen fix --detach && truegreen watch   # Ctrl+C stops only the watching
truegreen watch 4f2a`,
	"cancel": `
truegreen cancel        # the latest that is running
truegreen cancel 4f2a`,
	"apply": `
truegreen apply        # a conflict changes nothing
truegreen apply 4f2a`,
	"accept": `
truegreen show     # read the proposal first
truegreen accept`,
	"dismiss": `
truegreen show               # lists the findings, with their ids
truegreen dismiss 9c1e07b3`,
	"discard": `
truegreen discard
truegreen discard 4f2a`,
	"clean": `
truegreen clean --dry-run
truegreen clean --keep 10 --json   # with a shorter history`,
	"flakes": `
truegreen flakes
truegreen flakes chat --limit 20   # in the layer's last 20 runs`,
	"history": `
truegreen history TestFreeShipping
truegreen history tests/test_price.py::test_free --limit 10`,
	"summary": `
truegreen summary              # the last 24 hours
truegreen summary --since 7d`,
}

func addExamples(root *cobra.Command) {
	eachCommand(root, func(cmd *cobra.Command) {
		cmd.Example = strings.TrimPrefix(strings.ReplaceAll(examples[commandName(cmd)], "\n", "\n  "), "\n")
	})
}
