package weaken

import (
	"cmp"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	skipCall = lazyregexp.New(`^((t|b|tb|tt|f|s\.T|suite\.T)\.Skip(f|Now)?|(pytest\.)?(skip|xfail|importorskip)|self\.skipTest|` +
		`(this|t|ctx|context|test)\.(skip|todo)|(Assume\.|Assumptions\.|org\.[\w.]*\.)?(assum(e|ing)[A-Z]\w*|abort)|pending)$`)
	exitCall = lazyregexp.New(`^((os|syscall)\.Exit|runtime\.Goexit|(sys|os|pytest)\._?exit|process\.(exit|reallyExit)|(std\.)?process\.exit|System\.exit)$`)
)

func (w *walker) call(n *node, c context) {
	base, links := chain(n)
	name := dotted(links)
	last := links[len(links)-1]
	if function := w.localFunction(links); function != nil && base == nil && last.called {
		w.callbacks(links, c)
		w.follow(function, last.args, c, n)
		return
	}
	switch claims := w.claims(n); {
	case len(claims) > 0:
		w.record(n, c, claims...)
	case skipCall.MatchString(name) && last.called:
		w.skip(n, c)
	case exitCall.MatchString(name), name == "done" && len(last.args) == 0 && n.Parent.Is("expression_statement") && w.language == syntax.JS:
		w.stop(n, nil, c)
	}
	w.visit(base, c)
	w.callbacks(links, c)
}

func (w *walker) follow(function *node, args []*node, c context, site *node) {
	w.followed[function] = true
	if inner := w.enter(function, args); inner != nil {
		w.run(inner, function, c, cmp.Or(w.entry, site))
	}
}

func (w *walker) skip(n *node, c context) {
	key := newTerm(compound, "skip", n)
	if name := lastStep(nameOf(n)); strings.HasPrefix(name, "assum") || name == "importorskip" {
		key = newTerm(compound, "skip", n, w.value(at(arguments(n), 0)))
	}
	for _, g := range c.guards {
		if g.effect == conditional {
			key = newTerm(compound, "skip", n, key, g.term)
		}
	}
	w.unit.marks = append(w.unit.marks, mark{key, statementOf(n)})
}

// callbacks walks the arguments of a chain, knowing how some calls run the functions they are given.
func (w *walker) callbacks(links []link, c context) {
	whole := links[len(links)-1].node
	for i, step := range links {
		inside := c
		switch {
		case oneOf(step.name, "forEach", "map", "for_each") && i > 0:
			inside = c.over(w.table(links[i-1].node))
		case oneOf(step.name, "forEach", "map", "for_each"):
			inside = c.over(w.table(cmp.Or(step.node.Child("function").Part(0), step.node.Child("object"))))
		case oneOf(step.name, "setTimeout", "setImmediate", "nextTick", "queueMicrotask") && !strings.Contains(step.node.Text(), "done") && !strings.Contains(step.node.Text(), "resolve"),
			oneOf(step.name, "then", "catch", "finally") && whole.Parent.Is("expression_statement") && !strings.Contains(whole.Text(), "done"):
			inside = c.unawaited(whole)
		case step.name == "spawn" && w.language == syntax.Rust && !waits.MatchString(w.unit.node.Text()):
			inside = c.unawaited(whole)
		case step.name == "catch_unwind", raisingName.MatchString(step.name) && w.language != syntax.JS:
			inside = c.caught(whole)
		}
		for j, arg := range step.args {
			if w.language == syntax.JS && j > 0 && raisingName.MatchString(step.name) {
				inside = c
			} else if w.language == syntax.JS && raisingName.MatchString(step.name) {
				inside = c.caught(whole)
			}
			if function := w.namedCallback(arg, step); function != nil {
				w.follow(function, nil, inside, whole)
			} else {
				w.visit(arg, inside)
			}
		}
	}
}

// namedCallback returns the function in t.Run("name", function).
func (w *walker) namedCallback(arg *node, step link) *node {
	if !arg.Is("identifier") || !oneOf(step.name, "Run", "forEach", "test") {
		return nil
	}
	return w.localFunction([]link{{name: arg.Text(), node: arg}})
}
