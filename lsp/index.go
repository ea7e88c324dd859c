package lsp

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/lsp/internal/text"
)

var stacks = map[string]string{
	".go": "go", ".py": "python", ".rs": "rust", ".java": "java", ".kt": "java",
	".js": "js", ".jsx": "js", ".mjs": "js", ".cjs": "js", ".ts": "js", ".tsx": "js", ".mts": "js", ".cts": "js",
}

func stackOf(file string) string { return stacks[path.Ext(file)] }

var testName = regexp.MustCompile(`_test\.go$|(^|/)(test_[^/]*|[^/]*_test|tests?)\.py$|(^|/)src/test/|(^|/)tests/.*\.rs$|` +
	`(^|[/._-])(test|spec)\.[cm]?[jt]sx?$|(^|/)(test-[^/]*|(__tests__|test)/.*)\.[cm]?[jt]sx?$`)

// namedLikeTest goes by each runner's defaults. Tests in other files are found when those are opened or run.
func namedLikeTest(file string) bool { return testName.MatchString(file) }

// mayDeclare reports whether a check may have tests in a file, without reading it. Any Rust file may.
func mayDeclare(check layers.Check, file string) bool {
	if check.Runner == nil || check.Plays() {
		return check.Picks(file)
	}
	stack := stackOf(file)
	inside := check.Dir == "" || check.Dir == "." || strings.HasPrefix(file, check.Dir+"/")
	return inside && stack != "" && stack == check.Runner.Stack() && (stack == "rust" || namedLikeTest(file))
}

// testIndex remembers the tests that a project's files declare, and what the client's views show of them.
type testIndex struct {
	mu       sync.Mutex // guards the fields below
	declared map[indexKey]declarations
	// expanded holds ids of rows, and shown the real paths that some row has pointed into.
	expanded, shown map[string]bool
}

type indexKey struct{ layer, file string }

type declarations struct {
	version fileVersion
	cases   []result.Case
}

// fileVersion has a buffer, or else the saved file's size and time.
type fileVersion struct {
	buffer         *text.Text
	size, modified int64
}

func newTestIndex() *testIndex {
	return &testIndex{declared: map[indexKey]declarations{}, expanded: map[string]bool{}, shown: map[string]bool{}}
}

// settingsName matches what can change the tests of other files, or their ids. A name with no dot may be a folder.
var settingsName = regexp.MustCompile(`^(truegreen\.json|package\.json|go\.(mod|work)|(lib|main|mod)\.rs|pom\.xml|\.mocharc.*|[^.]*)$|\.(toml|ini|cfg|gradle|kts)$|\.config\.`)

func (x *testIndex) filesChanged(files []string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if slices.ContainsFunc(files, func(file string) bool { return settingsName.MatchString(filepath.Base(file)) }) {
		clear(x.declared)
	}
}

// declaredIn lists a layer's tests in a file as the editor shows it, and reports whether the file exists.
func (v *view) declaredIn(layer layers.Layer, in layers.Checkout, file string) ([]result.Case, bool) {
	var version fileVersion
	if v.locator.isOpen(v.abs(file)) {
		version.buffer = v.locator.source(v.abs(file)).text
	} else if info, err := os.Stat(v.abs(file)); err == nil {
		version.size, version.modified = info.Size(), info.ModTime().UnixNano()
	} else {
		return nil, false
	}
	x, key := v.index, indexKey{layer.Name, file}
	x.mu.Lock()
	known, ok := x.declared[key]
	x.mu.Unlock()
	if ok && known.version == version {
		return known.cases, true
	}
	var source []byte
	if known = (declarations{version: version}); version.buffer != nil {
		source = []byte(version.buffer.String())
	} else {
		source = text.Read(v.abs(file))
	}
	for _, check := range layer.Checks {
		known.cases = append(known.cases, check.Locate(in, file, source)...)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.declared[key] = known
	return known.cases, true
}

func (x *testIndex) expand(ids []string) { x.add(x.expanded, ids...) }

func (x *testIndex) isExpanded(id string) bool { return x.has(x.expanded, id) }

func (x *testIndex) show(file string) { x.add(x.shown, file) }

// shows reports whether an edit of a file can add a row, or move one.
func (x *testIndex) shows(file string) bool { return x.has(x.shown, file) }

func (x *testIndex) add(set map[string]bool, keys ...string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, key := range keys {
		set[key] = true
	}
}

func (x *testIndex) has(set map[string]bool, key string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return set[key]
}
