package suite

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// javaStacks finds the project's files behind the classes of a JVM stack trace.
type javaStacks struct {
	byName map[string][]string
}

func newJavaStacks(site Site) javaStacks {
	stacks := javaStacks{byName: map[string][]string{}}
	for _, file := range site.Files {
		if isJVMSource(file) {
			stacks.byName[path.Base(file)] = append(stacks.byName[path.Base(file)], file)
		}
	}
	return stacks
}

func isJVMSource(file string) bool {
	return slices.Contains([]string{".java", ".kt", ".groovy", ".scala"}, path.Ext(file))
}

// source finds a class's file by its name and package, in the given module if it is there.
func (s javaStacks) source(module, class, name string) string {
	packages := strings.Split(class, ".")
	suffix := "/" + path.Join(append(packages[:len(packages)-1], name)...)
	found := ""
	for _, file := range s.byName[name] {
		if strings.HasSuffix("/"+file, suffix) && (found == "" || withinFolder(path.Join(module, "src"), file)) {
			found = file
		}
	}
	return found
}

var javaFrame = lazyregexp.New(`^\s*at (?:\S*/)?([^\s(]+)\.([^.(]+)\(([^():]+):(\d+)\)`)

// frames lists the project's frames, those of the deepest cause first.
func (s javaStacks) frames(module, trace string) []result.Frame {
	var frames, outer []result.Frame
	for line := range strings.Lines(trace) {
		if strings.HasPrefix(line, "Caused by: ") {
			frames, outer = nil, addMentions(frames, outer...)
		}
		if match := javaFrame.FindStringSubmatch(line); match != nil {
			if file := s.source(module, match[1], match[3]); file != "" {
				number, _ := strconv.Atoi(match[4])
				label := match[1][strings.LastIndexByte(match[1], '.')+1:] + "." + match[2]
				frames = addMentions(frames, result.Frame{Location: result.Location{File: file, Line: number}, Label: label})
			}
		}
	}
	return addMentions(frames, outer...)
}

var javaFrameworkFrame = lazyregexp.New(`^\s*at (\S*/)?(org\.junit|junit|org\.opentest4j|org\.gradle|worker\.org\.gradle|org\.apache\.maven|java|jdk|sun|com\.sun)\.`)

// withoutFrameworkFrames leaves room in an excerpt for what concerns the project.
func withoutFrameworkFrames(trace string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(trace)), javaFrameworkFrame.MatchString), "")
}
