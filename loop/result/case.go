// Package result holds what a run measures and the pure functions that turn
// those measurements into an outcome. It imports nothing from Truegreen.
package result

import "slices"

// Status is what happened to a case in one gate.
type Status string

// The statuses of a case. Flaky means that it failed and passed on one tree.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Flaky   Status = "flaky"
	Skipped Status = "skipped"
	NotRun  Status = "not-run"
)

// Green reports whether the case was seen to pass.
func (s Status) Green() bool { return s == Passed || s == Flaky }

// Red reports whether the case failed, or was kept from running.
func (s Status) Red() bool { return s == Failed || s == NotRun }

// Graver reports whether the status is to be shown in place of another of the same case. Any is graver than none.
func (s Status) Graver(other Status) bool {
	order := []Status{Skipped, Passed, Flaky, NotRun, Failed}
	return slices.Index(order, s) > slices.Index(order, other)
}

// Location is a place in the project. File is slash-separated and relative to
// the project's root. Line counts from 1, and is 0 when unknown.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Frame is a place that a failure passed through, or that its output names.
type Frame struct {
	Location
	Label string `json:"label,omitempty"`
}

// Case is one test, scenario or plain command.
type Case struct {
	// ID is unique in its layer, and the same on any tree and in any folder.
	ID     string `json:"id"`
	Status Status `json:"status"`
	// Location is the assertion that failed, else the declaration.
	Location
	// Span narrows Location to the very text that failed, where that is known.
	Span Span `json:"span,omitzero"`
	// Name is the short name that people know the case by.
	Name     string   `json:"name"`
	Declared Location `json:"declared,omitzero"`
	// Check names the check that ran the case.
	Check string `json:"check,omitempty"`
	// Unit is what builds or loads as one: a package, a test file, a target.
	Unit string `json:"unit,omitempty"`
	// Parent is the id of the declaration that a subtest or a parameter set
	// comes from. That declaration need not be a case itself.
	Parent string `json:"parent,omitempty"`
	// Inherited marks a case that failed only because a subtest did.
	Inherited bool `json:"inherited,omitempty"`
	// Entangled marks a case that passes alone, and keeps failing among the others of its check.
	Entangled bool `json:"entangled,omitempty"`
	// Fault marks a failure of a whole unit, such as a build error. It is a
	// case only while it lasts, so its absence is its repair.
	Fault   bool   `json:"fault,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
	// Frames are other places in the project, innermost first.
	Frames []Frame `json:"frames,omitempty"`
	// Rerun is a shell command that runs the case alone from the project's root.
	Rerun   string  `json:"rerun,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	// Transcript is the absolute path of a scenario's conversation, as Markdown.
	Transcript string `json:"transcript,omitempty"`
	// Tries is set for a scenario, and for a test that one gate ran more than once.
	Tries Tries `json:"tries,omitzero"`
}

// Span is the rest of a range that starts on a Location's line. Columns count from 1 in UTF-16 units, and the end is exclusive.
type Span struct {
	Column    int `json:"column"`
	EndLine   int `json:"end_line"`
	EndColumn int `json:"end_column"`
}

// Finding is a reason to distrust a change.
type Finding struct {
	// ID names the finding for dismissal. It survives moved lines.
	ID   string `json:"id"`
	Code string `json:"code"`
	Location
	Message string `json:"message"`
	// Old and New show a changed expectation side by side.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// SetAside marks a refused test edit, which is no part of the change.
	SetAside bool `json:"set_aside,omitempty"`
}
