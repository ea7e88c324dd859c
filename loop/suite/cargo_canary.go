package suite

import (
	"fmt"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// rustFailures gives arguments with which each assertion macro fails.
var rustFailures = map[string]string{"assert": "1 == 2", "assert_eq": "1, 2", "assert_ne": "1, 1", "panic": `"canary"`}

var (
	rustMacroCall = lazyregexp.New(`([\w:]+)!\s*[(\[{]`)
	// rustImport matches a whole one-line import in a doc comment, hidden or not.
	rustImport = lazyregexp.New(`^\s*//[/!]\s*(?:# )?\s*((?:#\[macro_use\]\s*)?(?:use|extern crate) [^;]*;)\s*$`)
)

func (cargoRunner) Canary(site Site, token string, neighbours []result.Case) Canary {
	s := newCargoSuite(site)
	added := site.plantCanaries(neighbours, func(hosted []result.Case, source []byte, serial int) ([]byte, []result.Case) {
		file, hosts := hosted[0].Declared.File, s.hostsOf(hosted, source)
		if hosts == nil {
			return nil, nil
		}
		prefix := fmt.Sprintf("t%s_%d_", canaryToken(token), serial)
		if hosts[0].target.kind == "doc" {
			source = withDoctestCanaries(source, hosts, prefix)
		} else {
			source = withRustCanaries(source, hosts, prefix)
		}
		var cases []result.Case
		for _, module := range s.modulesAt(file, source) {
			for _, test := range module.tests {
				if module.target.unit == hosted[0].Unit && strings.Contains(test.name, prefix) {
					cases = append(cases, s.caseOf(test, module.tests))
				}
			}
		}
		return source, cases
	})
	return site.rigNeighbours(added, neighbours, s.rig)
}

// hostsOf finds the declarations of one file's cases.
func (s *cargoSuite) hostsOf(hosted []result.Case, source []byte) []rustTest {
	groups := byDeclaration(hosted)
	var hosts []rustTest
	for _, module := range s.modulesAt(hosted[0].Declared.File, source) {
		for _, test := range module.tests {
			if groups[test.id()] != nil {
				hosts = append(hosts, test)
			}
		}
	}
	return hosts
}

// rustFailingCalls returns a failing call for each assertion among the macros, or one of assert!.
func rustFailingCalls(macros []string) []string {
	var calls []string
	for _, macro := range macros {
		if arguments, ok := rustFailures[macro[strings.LastIndexByte(macro, ':')+1:]]; ok {
			calls = append(calls, macro+"!("+arguments+");")
		}
	}
	if calls == nil {
		return rustFailingCalls([]string{"assert"})
	}
	return calls
}

// withRustCanaries puts each canary right after the last neighbour that uses its
// macro in a module, since a macro's meaning depends on what stands above it.
func withRustCanaries(source []byte, hosts []rustTest, prefix string) []byte {
	planted := map[string]bool{}
	for _, host := range slices.Backward(hosts) {
		module := host.name[:max(0, strings.LastIndex(host.name, "::"))]
		for _, call := range rustFailingCalls(host.macros) {
			if !planted[module+" "+call] && len(planted) < maxCanaryForms {
				// Its name starts as its neighbour's does, so that the check's own filters take it in.
				name := strings.ToLower(strings.ReplaceAll(strings.Trim(host.name[len(module):], ":_"), "__", "_")) + "_" + prefix
				canary := fmt.Appendf(nil, " #[test] fn %s%d() { %s }", name, len(planted), call)
				planted[module+" "+call], source = true, slices.Concat(source[:host.end], canary, source[host.end:])
			}
		}
	}
	return source
}

func withDoctestCanaries(source []byte, hosts []rustTest, prefix string) []byte {
	lines, planted := strings.Split(string(source), "\n"), map[string]bool{}
	for _, host := range hosts {
		var imports, macros []string
		for _, line := range lines[min(host.Line, len(lines)):min(max(host.endLine, host.Line), len(lines))] {
			if match := rustImport.FindStringSubmatch(line); match != nil {
				imports = append(imports, match[1])
			}
			for _, match := range rustMacroCall.FindAllStringSubmatch(line, -1) {
				macros = append(macros, match[1])
			}
		}
		for _, call := range rustFailingCalls(macros) {
			// Each doctest is a program of its own to link, so there are fewer of these.
			if !planted[call] && len(planted) < 4 {
				const canary = "\n/// ```\n/// %s\n/// %s\n/// ```\n#[cfg(doctest)]\nmod %s%d {}\n"
				planted[call], source = true, fmt.Appendf(slices.Clip(source), canary, strings.Join(imports, " "), call, prefix, len(planted))
			}
		}
	}
	return source
}
