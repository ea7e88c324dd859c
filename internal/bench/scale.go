package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// tenfold measures some work at a size and at a tenth of it. Neither time nor memory should grow faster than the job.
func tenfold(size int, things string, build func(size int) project, works map[string]func(project) cost) {
	small, large := build(size/10), build(size)
	for _, name := range slices.Sorted(maps.Keys(works)) {
		var peaks [2]float64
		sample := func(i int, p project) func() float64 {
			works[name](p) // The first time fills the caches.
			return func() float64 {
				spent := works[name](p)
				peaks[i] = max(peaks[i], spent.megabytes)
				return spent.seconds
			}
		}
		big, usual := inTurn(3, sample(0, large), sample(1, small))
		work := fmt.Sprintf("%s, %d %s beside a tenth", name, size, things)
		row(work, "s", big, usual, 10)
		row("Its peak memory", "MB", peaks[0], peaks[1], 10)
	}
}

func command(args ...string) func(project) cost {
	return func(p project) cost { return p.run(0, append([]string{p.truegreen}, args...)...) }
}

// views starts the server, and waits for what an editor's panels show.
func views(p project) cost {
	began := time.Now()
	c, _ := p.openOurs()
	defer c.close()
	for _, view := range []string{"idle", "status", "runs", "tests"} {
		c.call("truegreen/"+view, object{})
	}
	return cost{time.Since(began).Seconds(), memory(c.command.Process.Pid, "VmHWM")}
}

func layerOf(check string) string { return `{"layers": [{"name": "all", "checks": [` + check + `]}]}` }

// tapSuite reports so many passing cases.
func tapSuite(cases int) string {
	return layerOf(fmt.Sprintf(`{"suite": "tap", "run": "echo 1..%d; seq %[1]d | sed 's/.*/ok & - case &/'"}`, cases))
}

func (b *bench) manyScenarios() {
	tenfold(2000, "scenarios", func(size int) project {
		files := map[string]string{
			"truegreen.json": `{"targets": {"echo": {"command": {"run": "sh reply.sh"}}}, ` + layerOf(`{"scenarios": "scenarios/chat/*.json", "parallel": 16}`)[1:],
			"reply.sh":       `while read -r line; do echo '{"content": "It is on its way.", "done": true}'; done`,
		}
		for i := range size {
			files[fmt.Sprintf("scenarios/chat/order-%d.json", i)] = strings.ReplaceAll(`{"name": "order-#", "steps": [{"action": "send", "content": "Where is order #?"}, `+
				`{"action": "wait_reply", "timeout": 60}, {"action": "assert_messages", "any_match": ["way"]}]}`, "#", fmt.Sprint(i))
		}
		return b.project(files)
	}, map[string]func(project) cost{"`check`": command("check"), "`gate`": command("gate"), "the editor's views": views})
}

func (b *bench) manyCases() {
	tenfold(100_000, "cases", func(size int) project { return b.project(map[string]string{"truegreen.json": tapSuite(size)}) },
		map[string]func(project) cost{"`gate`": command("gate"), "the editor's views": views})
}

func (b *bench) manyFiles() {
	tenfold(100_000, "files", func(size int) project {
		files := map[string]string{"truegreen.json": tapSuite(10)}
		for i := range size {
			files[fmt.Sprintf("data/%d/%d.txt", i/100, i)] = fmt.Sprintln(i)
		}
		return b.project(files)
	}, map[string]func(project) cost{"`gate`": command("gate"), "`fix` with nothing to do": command("fix", "--agent-cmd", "true"), "the editor's views": views})
}

func (b *bench) manyRuns() {
	tenfold(1000, "past runs", func(size int) project {
		p := b.project(map[string]string{"truegreen.json": tapSuite(100)})
		for range size {
			p.run(0, b.truegreen, "gate")
		}
		return p
	}, map[string]func(project) cost{"`gate`": command("gate"), "`runs`": command("runs"), "the editor's views": views})
}
