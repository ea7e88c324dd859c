package suite

import (
	"maps"
	"slices"
	"strings"
)

// goBuildFlags change what a test program is built from.
var goBuildFlags = strings.Fields("tags mod modfile trimpath buildvcs asmflags ldflags compiler")

// GoProgram returns the build flags, arguments and variables with which a Go check's test
// programs can be built and run directly. It is false where they would then behave otherwise.
func GoProgram(runner Runner, site Site) (flags, args, env []string, ok bool) {
	if _, isGo := runner.(goRunner); !isGo {
		return nil, nil, nil, false
	}
	s := newGoSuite(site)
	if s.flag("short") == "true" {
		args = []string{"-test.short"}
	}
	if skip := s.flag("skip"); skip != "" {
		args = append(args, "-test.skip="+skip)
	}
	for _, name := range slices.Sorted(maps.Keys(site.Env)) {
		env = append(env, name+"="+site.Env[name])
	}
	args = append(args, slices.DeleteFunc(slices.Clone(s.binaryArgs), func(arg string) bool { return arg == "-args" })...)
	return s.flagsNamed(goBuildFlags), args, append(env, s.env...), s.program == "go" && s.flag("exec") == "" && s.flag("overlay") == ""
}
