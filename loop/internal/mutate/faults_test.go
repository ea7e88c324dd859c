package mutate

import (
	"slices"
	"strings"
	"testing"

	"truegreen/loop/internal/syntax"
)

func TestFaults(t *testing.T) {
	for name, c := range map[string]struct{ file, source, want string }{
		"a limit":           {"a.go", "package a\nfunc F(n int) bool { return n <= 10 }", "`<=` becoming `<`; `10` becoming `11`"},
		"a clamp":           {"a.go", "package a\nfunc F(a, b int) { if a > b { b = a } }", "`>` becoming `<`"},
		"an error":          {"a.go", "package a\nfunc F(err error) (n int, _ error) { return n, err }", "`n` becoming `n + 1`; `err` becoming `nil`"},
		"the last import":   {"a.go", "package a\nimport \"errors\"\nfunc F() error { return errors.New(\"no\") }", ""},
		"logging":           {"a.go", "package a\nfunc F(n int) { log.Print(n + 1) }", ""},
		"a call":            {"a.js", "function f(list) { list.push(list); }", "the removal of `list.push(list)`"},
		"a reply":           {"a.ts", "export const f = (who: string) => 'hi ' + who;", "`'hi '` becoming `'hi x'`"},
		"a throw":           {"a.py", "def f():\n    raise KeyError()\n", "the removal of `raise KeyError()`"},
		"the top of a file": {"a.py", "LIMIT = 3\nif __name__ == '__main__':\n    run(1)\n", "`3` becoming `4`"},
		"a Java result":     {"A.java", "class A { String f(B b) { return b.name(); } @Test void t() { g(1); } }", "`b.name()` becoming `b.name() + \"x\"`"},
		"a Rust tail":       {"a.rs", "fn f(v: &[u8]) -> Option<&u8> { v.first() }\n#[cfg(test)]\nmod t { fn g() -> u8 { 1 } }", "`v.first()` becoming `None`"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, fault := range Faults(syntax.Parse(c.file, []byte(c.source))) {
				if !fault.Spare {
					got = append(got, fault.Change())
				}
			}
			if strings.Join(got, "; ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// awkward holds code in which a probe or a second body is hard to place.
var awkward = map[string]string{
	"a.py": `#!/usr/bin/env python
"""Module."""
from __future__ import annotations

@cache
def f(n, m=1):
	"""Doc."""
	text = """one
  two"""
	if n > 1: return text; pass
	match n:
		case 1:
			return m - 1
	return [x + 1 for x in range(n)]

class C:
    def g(self): return self.n * 2
`,
	"a.js": `#!/usr/bin/env node
'use strict'
class A extends B {
  constructor(n) { super(n); this.n = n + 1 }
  *all() { for (const x of this.xs) yield x * 2 }
}
const f = (n) => ({ n: n - 1 }), g = async (a) => (b) => a < b
function h(n) {
  'use strict'
  switch (n) { case 1: n++; break; default: return 0 }
  if (n) n = 2; else if (n > 3) return 1; else n--
}
`,
	"A.java": `class A extends B {
  A(int n) { super(n); this.n = n + 1; }
  int f(int n) {
    switch (n) { case 1: case 2: n++; break; default: return 0; }
    for (int i = 0; i < n; i++) n--;
    if (n > 1) return 1; else return xs.map(x -> x + 1).size();
  }
}
`,
	"a.rs": `const fn c(n: u8) -> u8 { n + 1 }
fn f(n: u8) -> u8 {
    const K: u8 = 1;
    #[allow(unused)]
    let g = |x: u8| { x + 2 };
    'outer: loop { break 'outer; }
    match n { 0 => K, _ if n > 3 => g(n), _ => { n - 1 } }
}
`,
	"a.go": `package a
func f(n int) (m int, err error) {
again:
	k := g(n + 1)
	if k > 2 { goto again }
	return
}
func (r *R) h() { r.n++ }
`,
}

func TestRewritesStillParse(t *testing.T) {
	for name, source := range awkward {
		for _, source := range []string{source, strings.ReplaceAll(source, "\n", "\r\n")} {
			file := syntax.Parse(name, []byte(source))
			rewrites := map[string][]byte{}
			if file.Language != syntax.Go {
				probed, stretches := Probed(file, "/tmp/marks/", 1)
				if rewrites["probes"] = probed; len(stretches) < 5 {
					t.Errorf("%s has only %d probes", name, len(stretches))
				}
			}
			for _, fault := range Faults(file) {
				twins, ok := BranchTwins(file, fault.Edit)
				if !ok && fault.Function == "" { // A default value lies in no body.
					continue
				} else if !ok {
					t.Fatalf("%s: no twins for %s", name, fault.Change())
				}
				if strings.Replace(string(twins.Faulty), "1 > 0", "1 > 2", 1) != string(twins.Sound) {
					t.Errorf("%s: the twins of %s differ in more than their condition", name, fault.Change())
				}
				rewrites[fault.Change()], rewrites["twins of "+fault.Change()] = fault.Apply(file.Source), twins.Faulty
			}
			for what, rewritten := range rewrites {
				if syntax.Parse(name, rewritten).Broken {
					t.Errorf("%s does not parse with %s:\n%s", name, what, rewritten)
				}
			}
		}
	}
}

func TestCommentTwinsHoldBothLines(t *testing.T) {
	twins := CommentTwins("a.py", []byte("A = 1\nB = 2\n"), []byte("A = 1\nB = 3\n"))
	sound, faulty := strings.Split(string(twins.Sound), "\n"), strings.Split(string(twins.Faulty), "\n")
	if !slices.Contains(sound, "B = 2") || !slices.Contains(sound, "# B = 3") || !slices.Contains(faulty, "B = 3") || !slices.Contains(faulty, "# B = 2") {
		t.Errorf("sound %q, faulty %q", sound, faulty)
	}
}
