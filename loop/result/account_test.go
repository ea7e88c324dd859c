package result

import "testing"

func TestAccountFilesEachCase(t *testing.T) {
	for name, c := range map[string]struct {
		base, wanted, later string
		exempt              []string
		partial             bool
		want                string
	}{
		"a test that skips itself":      {base: "a:not-run", wanted: "a:not-run", later: "a:skipped", exempt: []string{"a"}, want: "0 fixed; 1 skips itself (a)"},
		"one that used to run":          {base: "a:failed", wanted: "a:failed", later: "a:skipped", exempt: []string{"a"}, want: "1 of 1 still fails (a)"},
		"a name that varies":            {base: "a:passed b:passed", later: "b:passed", exempt: []string{"a"}, want: "0 fixed"},
		"a case that was not asked for": {base: "a:passed b:passed", later: "b:passed", partial: true, want: "0 fixed"},
		"an old failure uncovered":      {base: "a:not-run", later: "a:failed", want: "0 fixed; 1 older failure came to light (a)"},
		"an old failure that is gone":   {base: "a:failed b:passed", later: "b:passed", want: "0 fixed; 1 broke (a)"},
		"an unbuilt test that is gone":  {base: "a:not-run b:passed", later: "b:passed", want: "0 fixed; 1 broke (a)"},
		"a new build error":             {base: "a:skipped", later: "a:skipped !build:failed", want: "0 fixed; 1 broke (unit !build)"},
		"a subtest of an old failure":   {base: "a:failed", later: "a:failed a/1:failed", want: "0 fixed; 1 was already failing (a); 1 older failure came to light (a/1)"},
	} {
		later := gateOf(c.later)
		later.Whole = !c.partial
		comparison := Comparison{Base: gateOf(c.base), Wanted: gateOf(c.wanted).Cases(), Exempt: c.exempt}
		if got := comparison.Against(later).String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
