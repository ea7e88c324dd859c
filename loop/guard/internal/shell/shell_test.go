package shell

import (
	"strings"
	"testing"
)

// In the expected calls, "?" marks one whose failure is ignored, and "!" one that is never reached.
var scripts = map[string]string{
	"a 'b c' \"$HOME/d\"":             "a b c $/d",
	"X=y; a $X":                       "?; a y",
	"a; b":                            "?a; b",
	"set -eu; a; b":                   "?set -eu; a; b",
	"#!/bin/sh -e\na\nb":              "a; b",
	"a && b || true":                  "?a; ?b; true",
	"a || { echo no; exit 1; }":       "a; echo no; exit 1",
	"a || exit":                       "a; exit",
	"a || exit 0":                     "?a; exit 0",
	"a | b":                           "?a; b",
	"set -eo pipefail; a | b":         "?set -eo pipefail; a; b",
	"set -u -e; a; b":                 "?set -u -e; a; b",
	"set -o errexit; set +x +e; a; b": "?set -o errexit; set +x +e; ?a; b",
	"set -e; set -- +e; a; b":         "?set -e; set -- +e; a; b",
	"set -eo pipefail; set +o pipefail; a | b": "?set -eo pipefail; set +o pipefail; ?a; b",
	"#!/bin/sh -xe\na\nb":                      "a; b",
	"#!/usr/bin/env -S bash -e\na\nb":          "a; b",
	"#!/bin/bash --noprofile\na\nb":            "?a; b",
	"a &":                                      "?a",
	"exit 0; a":                                "?exit 0; !a",
	"for x in 1; do a $(b); done":              "b; a $",
	"set -e\r\na\r\nb\r\n":                     "?set -e; a; b",
	"\ufeff#!/bin/sh -e\na\nb":                 "a; b",
	"uv run env A=1 npx --yes a -b":            "a -b",
}

func TestCalls(t *testing.T) {
	for script, want := range scripts {
		calls, ok := Calls(script)
		var got []string
		for _, call := range calls {
			got = append(got, map[bool]string{true: "?"}[call.Ignored]+map[bool]string{true: "!"}[call.Unreached]+strings.Join(Program(call.Words), " "))
		}
		if !ok || strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestVariablesThatDoubleStayShort(t *testing.T) {
	calls, _ := Calls("a=x\n" + strings.Repeat("a=$a$a\n", 100) + "run $a")
	makefile := ParseMakefile("a = x\n" + strings.Repeat("a := $(a)$(a)\na += $(a)\n", 100) + "all:\n\trun $(a)")
	if n, m := len(calls[len(calls)-1].Words[1]), len(makefile.Steps("all")[0].Line); max(n, m) > 2*maxValue {
		t.Errorf("the values grew to %d and %d bytes", n, m)
	}
}

const makefile = "GO ?= go\ninclude a.mk\n.PHONY: test\ntest: lint test # Why.\n\t@$(GO) test \\\n$$X\nlint: ; vet\nlint:\n\t-style\nother:\n\tno\n"

func TestParseMakefile(t *testing.T) {
	file := ParseMakefile(makefile)
	var got []string
	for _, step := range file.Steps(file.Default) {
		got = append(got, map[bool]string{true: "?"}[step.Ignored]+strings.Join(strings.Fields(step.Line), " "))
	}
	if strings.Join(got, "; ") != "vet; ?style; go test $X" || strings.Join(file.Includes, "") != "a.mk" || !file.IsPhony("test") || file.IsPhony("lint") {
		t.Errorf("got %q from %+v", got, file)
	}
}

func FuzzCalls(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		calls, _ := Calls(script)
		for _, call := range calls {
			if call.Start < 0 || call.Start > call.End || call.End > len(script) || len(Program(call.Words)) > len(call.Words) {
				t.Fatalf("%+v lies outside %d bytes", call, len(script))
			}
		}
	})
}

func FuzzParseMakefile(f *testing.F) {
	f.Add(makefile)
	f.Fuzz(func(t *testing.T, source string) {
		file := ParseMakefile(source)
		for _, step := range file.Steps(file.Default) {
			if step.Start < 0 || step.Start > step.End || step.End > len(source) {
				t.Fatalf("%+v lies outside %d bytes", step, len(source))
			}
		}
	})
}
