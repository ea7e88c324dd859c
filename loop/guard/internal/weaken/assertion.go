package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	assertionName = lazyregexp.New(`^_?(debug_|prop_)?(assert|Assert)|^_?(verify|expect|check|require|ensure|Verify|Check|Expect)([A-Z_]|$)`)
	libraryName   = lazyregexp.New(`^(assert|require|Assert|Assertions|is|qt|strict)$`)
	tapMethod     = lazyregexp.New(`^(is|not|ok|notOk|true|false|truthy|falsy|(not|deep|strict)?[eE]qual|same|strictSame|match|regex|like|throws(Async)?|rejects|snapshot|plan|ifError)$`)
	suiteMethod   = lazyregexp.New(`^(Equal|NotEqual|True|False|Nil|NotNil|NoError|Error[A-Z]\w*|Contains|Len|Empty|NotEmpty)`)
	raisingName   = lazyregexp.New(`(?i)^(assert)?(raises|throws?|rejects|panics|warns|thatthrownby)|^tothrow`)
	matcherPrefix = lazyregexp.New(`^(debug_|prop_)?(assert_?)?(to)?(be)?(is)?`)
	fluentStep    = lazyregexp.New(`^(is|has|contains|to|does|starts|ends|matches|all|any|none|satisfies|To|Should|NotTo)`)
	takesOne      = lazyregexp.New(`^(not)?(empty|zero|positive|negative|panics)$`)
	takesTwo      = lazyregexp.New(`^(not)?(contains|len|erroris|erroras|errorcontains|equalerror|regexp?|match|instance|instanceof|type|elementsmatch|jsoneq|subset|countequal)$`)
)

// claims returns what a call or a chain of calls asserts, if it is an assertion.
func (f *frame) claims(n *node) []*term {
	base, links := chain(n)
	if len(links) == 0 || f.isImitation(links[0]) {
		return nil
	}
	for i, step := range links {
		fluent := step.called && oneOf(step.name, "expect", "assertThat", "assertThatThrownBy", "assertThatCode", "Expect", "verify", "soft", "expectTypeOf") &&
			len(step.args) > 0 && (i == 0 || !links[i-1].called) && f.language != syntax.Rust
		if fluent && i+1 < len(links) {
			return f.fluent(f.value(step.args[0]), links[i+1:], n)
		} else if fluent && step.name == "expect" && len(step.args) == 1 {
			return nil // Without a matcher it checks nothing.
		}
		if step.name == "should" && i+1 < len(links) && (i > 0 || base != nil) {
			return f.fluent(f.value(cmp.Or(unwrap(step.node).Part(0), base)), links[i+1:], n)
		}
	}
	last := links[len(links)-1]
	if !last.called || !f.isAssertion(links) {
		return nil
	}
	args := last.args
	if f.language == syntax.Go && len(args) > 0 && isTestHandle(args[0]) {
		args = args[1:]
	}
	terms := f.all(f.withoutMessage(last.name, args))
	if len(links) > 1 && (strings.HasPrefix(last.name, "assert_") || last.name == "expect") && f.value(links[len(links)-2].node).head != "self" {
		terms = append(terms, f.value(links[len(links)-2].node))
	}
	claims := f.match(last.name, terms, true, n)
	if f.language == syntax.JS && oneOf(last.name, "equal", "deepEqual") && !strings.Contains(f.imports[links[0].name].from+dotted(links), "strict") {
		claims[0].strict = coercing
	}
	return claims
}

// isImitation reports whether the file has its own thing under an assertion library's name.
func (f *frame) isImitation(start link) bool {
	if !oneOf(start.name, "expect", "assert") {
		return false
	}
	return f.localFunction([]link{start}) != nil || start.node.Is("identifier") && f.value(start.node).head == "list"
}

func (f *frame) isAssertion(links []link) bool {
	last, statement := links[len(links)-1], isStatement(links[len(links)-1].node)
	owner := ""
	if len(links) > 1 {
		owner = links[len(links)-2].name
	}
	switch {
	case f.language == syntax.Rust && owner != "":
		return oneOf(last.name, "unwrap_err", "expect_err") && statement || strings.HasPrefix(last.name, "assert")
	case libraryName.MatchString(owner), oneOf(owner, "Require", "Assert"):
		return !oneOf(last.name, "New", "resolve", "fail", "Fail", "FailNow")
	case owner == "pytest", owner == "" && f.imports[last.name].from == "pytest":
		return raisingName.MatchString(last.name)
	case owner == "expect":
		return oneOf(last.name, "assertions", "hasAssertions")
	case owner == "t" && f.language == syntax.JS:
		return tapMethod.MatchString(last.name)
	case oneOf(owner, "s", "suite") && f.language == syntax.Go && suiteMethod.MatchString(last.name):
		return statement
	case owner == "" && strings.Contains(f.imports[last.name].from, "assert"):
		return true
	case f.language == syntax.Go && len(last.args) > 1 && isTestHandle(last.args[0]) && helperName.MatchString(last.name):
		return statement
	}
	return strings.HasPrefix(last.name, "assert") || assertionName.MatchString(last.name) && statement && (owner == "" || oneOf(owner, "self", "this") || last.name == "expect")
}

var helperName = lazyregexp.New(`(?i)assert|check|verify|expect|equal|compare|^test|^run|golden`)

func isTestHandle(n *node) bool { return oneOf(n.Text(), "t", "tb", "b", "tt", "s.T()", "suite.T()") }

func isStatement(n *node) bool {
	up := n.Parent
	for up.Is("await_expression", "await") {
		up = up.Parent
	}
	return up.Is("expression_statement", "return_statement", "block") || up.Is(functionKinds...)
}

var fillers = strings.Fields("to be been is that which and has have with at of same but does deep as describedAs withFailMessage overridingErrorMessage")

// fluent reads the steps after expect(subject). Each matcher among them is a claim.
func (f *frame) fluent(subject *term, steps []link, n *node) []*term {
	var claims []*term
	holds := true
	for i, step := range steps {
		last := i == len(steps)-1
		switch {
		case step.name == "not":
			holds = !holds
		case slices.Contains(fillers, step.name) && !last:
		case !step.called && last && strings.HasPrefix(step.name, "to"):
			// A matcher that is named and never called.
		case last || step.called && fluentStep.MatchString(step.name):
			args := step.args
			if f.language == syntax.JS && len(args) == 2 && oneOf(step.name, "equal", "eql", "equals") {
				args = args[:1]
			}
			claims = append(claims, f.match(step.name, append([]*term{subject}, f.all(args)...), holds, n)...)
		default:
			subject = newTerm(compound, step.name, step.node, append([]*term{subject}, f.all(step.args)...)...)
		}
	}
	return claims
}
