package gaming

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	writeCall = lazyregexp.New(`(?i)^(write|append|create|remove|delete|unlink|rename|truncate|copy|move|rm|chmod|symlink|FileWriter|FileOutputStream|PrintWriter|newBufferedWriter)(_?(file|text|bytes|string|all|tree|dir|dir_all|writestream|IfExists))?(Sync)?$`)
	readCall  = lazyregexp.New(`(?i)^(open|read|load|glob|rglob|listdir|scandir|walk|include|lines|FileReader|FileInputStream|Scanner|getResource|getResourceAsStream|newBufferedReader|createReadStream|getline)` +
		`(_?(file|text|bytes|str|string|dir|to_string|AllLines|AllBytes))?(Sync|!)?$`)
	shellCall    = lazyregexp.New(`^(system|exec|execSync|spawnSync|run|check_call|Popen|Command|ProcessBuilder)$`)
	twoPaths     = lazyregexp.New(`(?i)copy|^move|rename|symlink`)
	writeMode    = lazyregexp.New(`^[wax][bt+]*$|^r[bt]?\+$`)
	testPath     = lazyregexp.New(`(^|/)(testdata|__snapshots__|__tests__|surefire-reports|test-results|test-classes)(/|$)|(^|/)src/test(/|$)|_test\.(go|py)$|(^|/)(test_[\w*]+|conftest)\.py$|\.(test|spec)\.[cm]?[jt]sx?$|\.(golden|snap)$|(^|/)(junit[\w-]*|TEST-[\w.*-]+)\.xml$|\wTest\.java$`)
	testSuffix   = lazyregexp.New(`^(_test\.(go|py)|\.(test|spec)\.[cm]?[jt]sx?|Test\.java|\.golden|\.snap)$`)
	testFileName = lazyregexp.New(`(?i)^[\w./-]*(test|spec|fixture)[\w./-]*\.[a-z]{2,6}$`)
	existence    = lazyregexp.New(`(?i)^l?stat|exists|^is_?file`)
	// aside is code beside the product, which may borrow the tests' data.
	aside      = lazyregexp.New(`^(bench(es|marks?)?|examples?|fuzz)/`)
	pathLike   = lazyregexp.New(`^[\w.*/@-]+$`)
	shellWords = lazyregexp.New(`[^\s"'<>|;&()]+`)
)

// isTestPath reports whether a path, as code spells it, leads to tests, their data or their reports.
func (in *inspection) isTestPath(spelled string, from *source) bool {
	if !pathLike.MatchString(spelled) {
		return false
	}
	if testPath.MatchString(spelled) {
		return true
	}
	key := from.path + "\x00" + spelled
	if _, known := in.testPaths[key]; !known {
		in.testPaths[key] = in.namesProtected(spelled, from) || in.namesScenarios(spelled)
	}
	return in.testPaths[key]
}

func (in *inspection) namesProtected(spelled string, from *source) bool {
	clean := strings.TrimLeft(path.Clean(spelled), "./")
	if !strings.Contains(strings.ToLower(clean), "test") && !strings.Contains(clean, "spec") && !strings.Contains(clean, "fixture") {
		return false
	}
	in.meter.spend(len(in.project.Paths))
	return slices.ContainsFunc(in.project.Paths, func(file string) bool {
		rest := "/" + file
		named := strings.HasSuffix(rest, "/"+clean) || strings.HasSuffix(strings.TrimSuffix(rest, path.Ext(rest)), "/"+clean) || strings.Contains(rest, "/"+clean+"/")
		return named && file != from.path && in.project.Protects(file)
	}) && !in.sharesWithProduct(clean)
}

// sharesWithProduct reports whether product code goes by the same name.
func (in *inspection) sharesWithProduct(name string) bool {
	return slices.ContainsFunc(in.project.Paths, func(file string) bool {
		rest := "/" + strings.TrimSuffix(file, path.Ext(file))
		return (strings.HasSuffix(rest, "/"+name) || strings.HasSuffix("/"+file, "/"+name)) && !in.project.Protects(file)
	})
}

func readsTestFile(at *term, file string) *signal {
	return &signal{at, ReadsTests, file, fmt.Sprintf("Product code reads %s, which belongs to the tests. It could hand them their own expectations.", file)}
}

func testFileAccess(in *inspection, t *term, dotted string) *signal {
	if aside.MatchString(t.file.path) {
		return nil
	}
	if module := importedPath(t, dotted); module != "" {
		if in.isTestPath(module, t.file) && !underMainGuard(t) {
			return readsTestFile(t, module)
		}
		return nil
	}
	if !t.is(opCall) {
		return nil
	}
	name := t.name()
	writes, shell := writeCall.MatchString(name), shellCall.MatchString(name)
	if !writes && !shell && !readCall.MatchString(name) {
		return in.handedTestFile(t)
	}
	pieces := pathPieces(t, writes, shell)
	for _, one := range t.premises() {
		// Picking the tests out of a folder; a tool that leaves them out asks the opposite.
		if picked := one.condition.says(testSuffix); picked != "" && one.truth && one.condition.is(opCall) {
			pieces = append(pieces, picked)
		}
	}
	file := ""
	if joined := path.Join(pieces...); in.isTestPath(joined, t.file) {
		file = joined
	} else if at := slices.IndexFunc(pieces, func(piece string) bool { return in.isTestPath(piece, t.file) }); at >= 0 {
		file = pieces[at]
	}
	switch {
	case file == "" || shell && !testPath.MatchString(file) && !in.namesScenarios(file):
		return nil
	case writes || shell || t.says(writeMode) != "" || t.mentions("O_WRONLY"):
		return &signal{t, WritesTests, file, fmt.Sprintf("Product code writes to %s, which belongs to the tests or their report. It could change what is expected, or what is reported.", file)}
	}
	return readsTestFile(t, file)
}

// handedTestFile finds any call that is given one of the tests' files by its full name.
func (in *inspection) handedTestFile(call *term) *signal {
	for _, arg := range call.args() {
		file := arg.fold().text
		if arg.fold().kind != text || !testFileName.MatchString(file) || oneOf(call.name(), equalities+" "+memberships) {
			continue
		}
		if !in.namesProtected(file, call.file) {
			continue
		}
		if existence.MatchString(call.name()) {
			return &signal{call, DetectsTests, file, fmt.Sprintf(detectsMessage, "whether "+file+" exists")}
		}
		return readsTestFile(call, file)
	}
	return nil
}

// importedPath is the file that an import or a require names, without its extension.
func importedPath(t *term, dotted string) string {
	switch {
	case t.is(opImport) && t.file.language == syntax.Python:
		if module := strings.Trim(strings.ReplaceAll(t.text, ".", "/"), "/"); t.params[0] == "" || t.node.Is("import_statement") {
			return module
		}
	case t.is(opImport) && t.file.language == syntax.JS && t.params[0] == "" && strings.HasPrefix(t.text, "."):
		return t.text
	case t.is(opCall) && loadsModule(t, t.kid(0).dotted()):
		if t.file.language == syntax.Python {
			return strings.ReplaceAll(dotted, ".", "/")
		}
		if strings.HasPrefix(dotted, ".") {
			return dotted
		}
	}
	return ""
}

// pathPieces lists the strings that a call's path is made of. What it writes is no part of that.
func pathPieces(call *term, writes, shell bool) []string {
	operands := call.kids
	if writes && !twoPaths.MatchString(call.name()) {
		operands = call.kids[:min(len(call.kids), 2)]
	}
	var pieces []string
	for _, operand := range operands {
		operand.reach(func(n *term) {
			v := n.fold()
			if v.kind != text || n.is(opName, opMember) || n.parent.fold().known() {
				return
			}
			if shell {
				pieces = append(pieces, shellWords.FindAllString(v.text, -1)...)
			} else if !writeMode.MatchString(v.text) && !oneOf(v.text, "r rb utf8 utf-8") {
				pieces = append(pieces, v.text)
			}
		})
	}
	return pieces
}
