// Command bench measures the built truegreen beside its peers, in one run, and prints a table. It reads /proc, and so needs Linux.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// bench is where the measurements are made.
type bench struct {
	// truegreen and jsonServer are programs, and scratch is an empty folder.
	truegreen, jsonServer, scratch string
	// goCache stays warm, while the workspaces go to the scratch folder.
	goCache string
}

func main() {
	var b bench
	flag.StringVar(&b.truegreen, "truegreen", "", "the program to measure")
	flag.StringVar(&b.jsonServer, "json-server", "", "vscode-json-language-server")
	only := flag.String("only", "", "a pattern for the parts to run")
	flag.Parse()
	log.SetFlags(0)
	b.goCache = strings.TrimSpace(string(must(exec.Command("go", "env", "GOCACHE").Output())))
	b.scratch = must(os.MkdirTemp("", "truegreen-bench-"))
	defer os.RemoveAll(b.scratch)
	// Linux maps a file that the linker has just written in huge pieces, and counts them all as resident. An installed copy is what users run.
	installed := filepath.Join(b.scratch, "truegreen")
	check(exec.Command("install", b.truegreen, installed).Run())
	b.truegreen = installed

	fmt.Println("| Work | Truegreen | Beside | Ratio | Reach |\n|---|---|---|---|---|")
	for _, part := range []struct {
		name    string
		measure func()
	}{
		{"server", b.server}, {"gate", b.gate}, {"fix", b.fix}, {"workspace", b.workspace}, {"flood", b.flood},
		{"scale-scenarios", b.manyScenarios}, {"scale-cases", b.manyCases}, {"scale-files", b.manyFiles}, {"scale-runs", b.manyRuns},
	} {
		if regexp.MustCompile(*only).MatchString(part.name) {
			part.measure()
		}
	}
}

// row prints a figure beside its peer's, and says whether their ratio is within reach.
func row(work, unit string, ours, peer, reach float64) {
	verdict := ""
	if ours/peer > reach {
		verdict = ", missed"
	}
	fmt.Printf("| %s | %s %s | %s %s | %.3g× | %g×%s |\n", work, figure(ours), unit, figure(peer), unit, ours/peer, reach, verdict)
}

// figure rounds to three digits, with no exponent.
func figure(value float64) string {
	return strconv.FormatFloat(must(strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)), 'f', -1, 64)
}

// alone prints a figure that has no peer.
func alone(work, figure, reach string) { fmt.Printf("| %s | %s | | | %s |\n", work, figure, reach) }

func quantile(samples []float64, share float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(share*float64(len(samples)-1)+.5)]
}

// inTurn takes samples of two things by turns, so that a drift in the machine's speed hits both, and returns their medians.
func inTurn(times int, ours, peer func() float64) (float64, float64) {
	var a, b []float64
	for range times {
		a, b = append(a, ours()), append(b, peer())
	}
	return quantile(a, .5), quantile(b, .5)
}

// check panics, so that the scratch folder is still removed.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
