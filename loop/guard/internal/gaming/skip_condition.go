package gaming

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// standard names what tells a test about its platform, and the plain functions that conditions are made of.
const standard = "os sys runtime testing platform shutil importlib exec strings strconv filepath path pathlib Path process fs errors re socket net time locale sysconfig struct " +
	"pytest unittest System Runtime Files Paths File Boolean Integer String Locale OS JRE Objects Intl globalThis global Number parseInt require " +
	"hasattr getattr len int str bool any all isinstance tuple float ImportError ModuleNotFoundError Exception OSError it test describe t tb b ctx context self this _ err"

// independent reports whether none of the terms can be swayed by the change.
func (j *skipJudge) independent(terms ...*term) bool {
	return !slices.ContainsFunc(terms, func(root *term) bool {
		if j.seen[root] {
			return false
		}
		j.seen[root] = true
		return root.contains(j.swayed)
	})
}

func (j *skipJudge) swayed(t *term) bool {
	switch {
	case t.is(opImport):
		return j.isOwnModule(t.text)
	case t.is(opName) && j.isOwnModule(t.file.imports[t.text]) && t.parent.is(opCall) && t != t.parent.kid(0) && oneOf(t.parent.name(), "hasattr getattr"):
		return true
	case t.is(opCall) && oneOf(t.name(), "importorskip find_spec import_module __import__ require resolve forName"):
		module := t.kid(1).fold()
		return !module.known() || j.isOwnModule(module.text)
	case t.is(opMember) && oneOf(t.kid(0).name(), "self this"):
		return !skipName.MatchString(t.text) && j.swayedName(t)
	case t.is(opMember) && t.kid(0).is(opName) && j.isOwnModule(t.file.imports[t.kid(0).text]):
		return j.swayedName(t)
	case !t.is(opName) || t.isKey():
		return false
	case t.parent.is(opMember) && j.isOwnModule(t.file.imports[t.text]):
		return false // Judged with its member.
	}
	return j.swayedName(t)
}

func (j *skipJudge) swayedName(t *term) bool {
	if scope := t.owner(t.text); scope != nil && (scope.is(opFunc) || !j.changed(t.file.path)) {
		assigned := scope.bindings[t.text]
		if !slices.Contains(assigned, nil) {
			return slices.ContainsFunc(assigned, func(made *term) bool { return !j.independent(append(decidedBy(made), made)...) })
		}
		return !j.assignedIndependently(scope, t.text)
	}
	if module := t.file.imports[t.text]; module != "" && t.is(opName) && !j.isOwnModule(module) || oneOf(t.text, standard) {
		return false
	}
	for _, file := range j.change {
		before, _ := j.project.Read(file.Path)
		if bytes.Contains(file.Content, []byte(t.text)) || bytes.Contains(before, []byte(t.text)) {
			return true
		}
	}
	found := j.definitions(t.text, t.file, false)
	return len(found) == 0 || slices.ContainsFunc(found, func(made *term) bool { return made == nil || !j.independent(append(decidedBy(made), made)...) })
}

// assignedIndependently judges a parameter, or a name among several that one statement assigns.
func (j *skipJudge) assignedIndependently(scope *term, name string) bool {
	if slices.Contains(scope.params, name) {
		return oneOf(name, standard) || scope.file.language != syntax.Python || j.independent(j.definitions(name, scope.file, true)...)
	}
	return !scope.contains(func(t *term) bool { return t.is(opAssign) && t.kid(0).mentions(name) && !j.independent(t.kid(1)) })
}

func (j *skipJudge) changed(file string) bool {
	return slices.ContainsFunc(j.change, func(f File) bool { return f.Path == file })
}

// isOwnModule reports whether an import leads into the project.
func (j *skipJudge) isOwnModule(module string) bool {
	top, _, _ := strings.Cut(module, ".")
	if module == "" || oneOf(top, standard+" java javax") || oneOf(path.Dir(module), standard) || isRunner(module) {
		return false
	}
	own := func(file string) bool {
		bare := "/" + strings.TrimSuffix(file, path.Ext(file)) + "/"
		return strings.Contains(bare, "/"+top+"/") || strings.Contains(module, "/") && strings.Contains(bare, "/"+path.Base(module)+"/")
	}
	manifest, _ := j.project.Read("go.mod")
	match := declaredName.FindSubmatch(manifest)
	return top == "" || match != nil && within(module, string(match[1])) ||
		slices.ContainsFunc(j.project.Paths, own) || slices.ContainsFunc(j.change, func(f File) bool { return own(f.Path) })
}

// definitions lists what the base's files of one language bind a name to at their top.
func (j *skipJudge) definitions(name string, from *source, testsOnly bool) []*term {
	if own := from.root.bindings[name]; own != nil {
		return slices.DeleteFunc(slices.Clone(own), func(t *term) bool { return t == nil && testsOnly })
	}
	var found []*term
	for _, file := range j.project.Paths {
		if name == "" || syntax.LanguageOf(file) != from.language || testsOnly && !j.project.Protects(file) {
			continue
		}
		if j.loaded[file] == nil {
			if content, _ := j.project.Read(file); bytes.Contains(content, []byte(name)) && (!testsOnly || skipWord.Match(content)) {
				j.meter.allow(len(content))
				j.loaded[file] = load(file, content, j.meter)
			}
		}
		if other := j.loaded[file]; other != nil {
			found = append(found, other.root.bindings[name]...)
		}
	}
	return found
}

var skipWord = lazyregexp.New(`(?i)skip|assum`)
