package suite

import (
	"strings"

	"truegreen/loop/result"
)

// gradleAttempts finds the case that a result repeats. The test-retry plugin reports
// each attempt as a test of its own, under the name of the first.
type gradleAttempts map[gradleTest]int

// gradleTest names a test within a task or a report.
type gradleTest struct{ batch, class, name string }

// addEvent records a result that the init script printed, and returns its case and where that is kept.
// Each attempt gets a new JVM, so two results of one name in one JVM are two tests.
func (r *gradleReader) addEvent(module string, event gradleEvent, entry junitEntry) (result.Case, int) {
	next := len(r.cases)
	if event.Attempt == "" {
		return r.add(module, event.Task, event.Task, entry), next
	}
	test := gradleTest{event.Task, entry.Class, r.twinsOf(event.Attempt + " " + entry.Class).distinct(entry.Name)}
	if at, again := r.attempts[test]; again {
		r.cases[at] = afterRetry(r.cases[at], r.reported(module, event.Task, entry))
		return r.cases[at], at
	}
	return r.addFirst(test, module, event.Task, entry), next
}

// addFromReport records an entry of an XML report. That shows no JVMs, and has display names, which
// tests may share. So a name that has failed counts as retried only if the source shows it to be one test's.
func (r *gradleReader) addFromReport(module, file string, entry junitEntry) {
	test := gradleTest{file, entry.Class, entry.Name}
	at, again := r.attempts[test]
	if again && (r.cases[at].Status == result.Failed || r.cases[at].Status == result.Flaky) && r.namesOneTest(module, entry) {
		r.cases[at] = afterRetry(r.cases[at], r.reported(module, "", entry))
		return
	}
	r.addFirst(test, module, "", entry)
}

func (r *gradleReader) addFirst(test gradleTest, module, task string, entry junitEntry) result.Case {
	at := len(r.cases)
	c := r.add(module, test.batch, task, entry)
	if len(r.cases) > at { // A set-up that passes is no case.
		r.attempts[test] = at
	}
	return c
}

// namesOneTest reports whether an entry has the name that its framework gives a plain test method.
func (r *gradleReader) namesOneTest(module string, entry junitEntry) bool {
	method, bracketed := strings.CutSuffix(entry.Name, "()")
	test, declared := r.declared[r.id(module, entry.Class, method)]
	return declared && !test.uncertain && bracketed == (test.framework == junit5)
}

// afterRetry merges a further attempt into a case. A failure in the last attempt stands.
func afterRetry(c, retry result.Case) result.Case {
	c.Seconds += retry.Seconds
	switch {
	case retry.Status == result.Failed || c.Status == result.Skipped:
		retry.ID, retry.Parent, retry.Seconds = c.ID, c.Parent, c.Seconds
		return retry
	case retry.Status == result.Passed && c.Status == result.Failed:
		c.Status = result.Flaky
	}
	return c
}
