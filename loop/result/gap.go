package result

// GapKind is the way in which a gap was found.
type GapKind string

// The kinds of gap.
const (
	// Unpinned is a failure that was repaired, with no new or tighter test to show for it.
	Unpinned GapKind = "unpinned-failure"
	// Survivor is a small fault that the tests run through without noticing.
	Survivor GapKind = "mutant"
	// Unreached is code that no test runs.
	Unreached GapKind = "unreached"
	// WrongReply is a scenario that a wrong reply passes.
	WrongReply GapKind = "wrong-reply"
)

// Gap is something that could be wrong while the layer stays green: a candidate for a new test.
type Gap struct {
	// ID survives moved lines.
	ID   string  `json:"id"`
	Kind GapKind `json:"kind"`
	Location
	// Span narrows Location to the very text, where there is one.
	Span Span `json:"span,omitzero"`
	// Message is a short clause, such as "no test notices `<=` becoming `<`". Evidence says how that is known.
	Message  string `json:"message"`
	Evidence string `json:"evidence"`
	// Old and New are a mutant's line, before and after.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Case is the id of the scenario, or of the case that once failed.
	Case string `json:"case,omitempty"`
	// Weight ranks the gap: the heaviest comes first.
	Weight float64 `json:"weight"`
}

// Catch is the proof of one new or tightened test.
type Catch struct {
	Case     string   `json:"case"`
	Name     string   `json:"name"`
	Declared Location `json:"declared,omitzero"`
	// Gap is the id of the gap that the test closes, and Fault what it was seen to fail on.
	Gap   string `json:"gap"`
	Fault string `json:"fault"`
}
