package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

const scenarioFile = "scenarios/chat/orders.json"

// scenario is about 5 KB.
var scenario = "{\n  \"name\": \"orders\",\n  \"steps\": [\n" + numbered(19, `    { "action": "send", "content": "How far along is order #, and when will it be here?" },
    { "action": "wait_reply", "timeout": 60 },
    { "action": "assert_messages", "last_reply_only": true, "any_match": ["\\border #\\b"], "none_match": ["sorry"] },
`) + "    { \"action\": \"send\", \"content\": \"Thanks\" },\n    { \"action\": \"wait_reply\", \"timeout\": 60 }\n  ]\n}\n"

// faulty has a timeout of the wrong type.
var faulty = strings.Replace(scenario, "60", "true", 1)

func (p project) openOurs() (*client, float64) {
	return p.open(scenarioFile, faulty, nil, p.truegreen, "lsp")
}

func (b *bench) server() {
	p := b.project(map[string]string{scenarioFile: scenario, "truegreen.json": `{"layers": [{"name": "slow", "checks": [{"run": "for i in $(seq 80); do seq 2000; sleep 0.1; done"}]}]}`})
	schema := json.RawMessage(must(p.command(b.truegreen, "schema", "scenario").Output()))
	settings := object{"json": object{"validate": object{"enable": true}, "schemas": []object{{"fileMatch": []string{"*.json"}, "url": "bench://scenario", "schema": schema}}}}
	openPeer := func() (*client, float64) { return p.open(scenarioFile, faulty, settings, b.jsonServer, "--stdio") }
	spawn := func(open func() (*client, float64)) func() float64 {
		return func() float64 {
			c, seconds := open()
			c.close()
			return seconds * 1000
		}
	}
	first, peerFirst := inTurn(21, spawn(p.openOurs), spawn(openPeer))
	row("Spawn to first diagnostics", "ms", first, peerFirst, .1)

	ours, _ := p.openOurs()
	defer ours.close()
	peer, _ := openPeer()
	defer peer.close()
	pid, peerPID := ours.command.Process.Pid, peer.command.Process.Pid
	time.Sleep(time.Second)
	row("Resident memory with that file open", "MB", memory(pid, "VmRSS"), memory(peerPID, "VmRSS"), .4)
	// A valid scenario is also compared with HEAD on each keystroke, which is the dearer case.
	ours.change(object{"text": scenario})
	peer.change(object{"text": scenario})
	var typed, peerTyped []float64
	for range 10 {
		typed, peerTyped = append(typed, ours.keystrokes(50)...), append(peerTyped, peer.keystrokes(50)...)
	}
	row("Keystroke to diagnostics, p95", "ms", quantile(typed, .95), quantile(peerTyped, .95), .33)
	row("Resident memory after those 500 keystrokes", "MB", memory(pid, "VmRSS"), memory(peerPID, "VmRSS"), .4)

	time.Sleep(2 * time.Second)
	before := processorTime(pid)
	if before == 0 {
		panic("this kernel does not count the time of threads")
	}
	time.Sleep(10 * time.Second)
	alone("The server's processor time in 10 idle seconds", (processorTime(pid) - before).Round(10*time.Microsecond).String(), "none")

	gate := p.command(b.truegreen, "gate")
	check(gate.Start())
	alone("Keystroke to diagnostics during a run, p95", fmt.Sprintf("%.2g ms", quantile(ours.keystrokes(1000), .95)), "at once")
	check(gate.Wait())
}
