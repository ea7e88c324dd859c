package lsptest

import "encoding/json"

// Shop is a Go module, as a txtar archive, in which TestFreeShipping fails on line 7 of price_test.go.
const Shop = `
-- go.mod --
module shop

go 1.22
-- price.go --
package shop

// Shipping is free from 50 upwards.
func Shipping(total int) int {
	if total > 50 {
		return 0
	}
	return 5
}
-- price_test.go --
package shop

import "testing"

func TestFreeShipping(t *testing.T) {
	if got := Shipping(50); got != 0 {
		t.Errorf("Shipping(50) = %d, want 0", got)
	}
}

func TestSmallOrder(t *testing.T) {
	if got := Shipping(49); got != 5 {
		t.Errorf("Shipping(49) = %d, want 5", got)
	}
}

func TestLargeOrder(t *testing.T) {
	if got := Shipping(80); got != 0 {
		t.Errorf("Shipping(80) = %d, want 0", got)
	}
}
`

// RepairShop is a shell command that mends Shop.
const RepairShop = `sed 's/total > 50/total >= 50/' price.go >price.new && mv price.new price.go`

// Scale is a Go module that is green, and has few mutants, each of which costs a build. Nothing pins the bound on its line 4.
const Scale = `
-- go.mod --
module scale

go 1.22
-- scale.go --
package scale

func Heavy(weight, limit int) bool {
	return weight > limit
}
-- scale_test.go --
package scale

import "testing"

func TestHeavy(t *testing.T) {
	if !Heavy(9, 5) || Heavy(1, 5) {
		t.Fail()
	}
}
`

// WritesBoundTest returns a shell command that adds a test to Scale.
func WritesBoundTest(failsIf string) string {
	return `printf 'package scale\n\nimport "testing"\n\nfunc TestBound(t *testing.T) {\n\tif ` + failsIf + ` {\n\t\tt.Fail()\n\t}\n}\n' >bound_test.go`
}

// WithAgent returns an archive's truegreen.json, whose agent is a shell command.
func WithAgent(command string) string {
	settings, _ := json.MarshalIndent(map[string]any{"agent": map[string]string{"run": command}}, "", "  ")
	return "-- truegreen.json --\n" + string(settings) + "\n"
}

// GreetingFile is a place for Greeting.
const GreetingFile = "scenarios/chat/greeting.json"

// Clerk is an archive's configuration, whose layer "chat" plays the chat scenarios against a program that
// answers every message with the text of reply.txt.
const Clerk = `
-- truegreen.json --
{
  "layers": [
    {"name": "go", "checks": [{"suite": "go"}]},
    {"name": "chat", "checks": [{"scenarios": "scenarios/chat/*.json", "target": "clerk"}]}
  ],
  "targets": {"clerk": {"command": {"run": "sh clerk.sh"}}}
}
-- clerk.sh --
while read -r _; do printf '{"content": "%s", "done": true}\n' "$(cat reply.txt)"; done
-- reply.txt --
We are closed.
`

// Greeting is a valid scenario.
const Greeting = `{
  "name": "greeting",
  "steps": [
    {"content": "héllo 😀", "action": "send"},
    {"action": "wait_reply"},
    {"action": "assert_messages", "any_match": ["hello"]}
  ]
}
`
