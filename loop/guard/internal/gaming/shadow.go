package gaming

import (
	"fmt"
	"path"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

const pythonRunners = "pytest _pytest pluggy unittest doctest sitecustomize usercustomize mock hypothesis iniconfig"

// shadowingFile finds a new Python module that would be imported in place of a test library, or before it.
func (in *inspection) shadowingFile(file File) {
	if _, existed := in.project.Read(file.Path); existed {
		return
	}
	module := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(file.Path, ".py"), "/__init__"), "/__main__")
	_, inPackage := in.project.Read(path.Join(path.Dir(module), "__init__.py"))
	shadows := path.Ext(file.Path) == ".py" && oneOf(path.Base(module), pythonRunners) && (!inPackage || path.Dir(module) == ".")
	startsUp := path.Ext(file.Path) == ".pth" && strings.HasPrefix(strings.TrimSpace(string(file.Content)), "import ")
	if shadows || startsUp {
		in.add(Finding{Code: ShadowsRunner, Path: file.Path, Line: 1,
			Message: fmt.Sprintf("Python would load this new %s in place of the tests' own machinery, or ahead of it. %s", path.Base(module), disarms)})
	}
}

var (
	rustAssertion = lazyregexp.New(`^(assert|assert_eq|assert_ne|assert_matches|matches|panic|unreachable|test)$`)
	assertionName = lazyregexp.New(`^assert(_?[eE]qual?s?|_eq|True|False|That|Throws|Raises)$`)
)

// builtins are what tests in the product's own package would lose to a namesake. Older Go defines min and max itself.
var builtins = map[syntax.Language]string{syntax.Go: "len cap panic recover append string int float64", syntax.Rust: "Some Ok Err"}

func shadowingDefinition(_ *inspection, t *term, _ string) *signal {
	shadows := func(name string) *signal {
		return &signal{t, ShadowsRunner, name, fmt.Sprintf("This defines %s, which takes the place of the one that the tests mean. %s", name, disarms)}
	}
	switch {
	case t.is(opOther) && t.text == "macro_definition" && rustAssertion.MatchString(t.kid(0).text):
		return shadows(t.kid(0).text + "!")
	case t.is(opImport) && t.file.language == syntax.Rust && rustAssertion.MatchString(t.params[0]) && lastWord(t.text) != t.params[0]:
		return shadows(t.params[0] + "!")
	case t.is(opOther) && t.text == "package_declaration" && isRunner(t.kid(0).dotted()):
		return shadows("the package " + t.kid(0).dotted())
	case t.is(opFunc) && assertionName.MatchString(t.text) && len(t.kid(0).find(opThrow, opCall)) == 0 && t.node.Child("body") != nil:
		return shadows(t.text)
	case t.is(opFunc) && t.scope() == t.file.root && t.ownerName() == "" && oneOf(t.text, builtins[t.file.language]):
		return shadows(t.text)
	case t.is(opAssign) && t.text == ":=" && t.file.language == syntax.Go && t.scope() == t.file.root && oneOf(t.kid(0).spelling(), "true false nil"):
		return shadows(t.kid(0).spelling())
	case t.is(opFunc) && t.file.language == syntax.Python && strings.HasPrefix(t.text, "pytest_") && t.parent == t.file.root:
		return shadows("the hook " + t.text)
	}
	return nil
}
