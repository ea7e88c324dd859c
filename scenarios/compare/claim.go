package compare

import (
	"math"
	"slices"

	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// The flags that patterns are run with.
const (
	inText   = "im"
	inMetric = "is"
	inValue  = "i"
)

// claim is one thing that a step demands. It may have patterns, a strictness, both or neither.
type claim struct {
	step *step
	// subject is the same for two claims about the same thing.
	subject string
	scope   scope
	// wanted holds patterns of which one must be found, and forbidden one that must not be.
	wanted, forbidden []string
	flags             string
	// strictness is a bound, turned so that more is stricter.
	strictness float64

	// key names the claim to people, and value is where it is written, or nil.
	key   string
	value *jsondoc.Node
	// lasting says that the claim gets no easier as the conversation goes on.
	lasting bool
	// within is a claim whose loss explains this one's.
	within *claim
}

// scope is where a claim looks.
type scope struct {
	// agent is "" for all.
	agent    string
	lastOnly bool
	// choices lists the files, or the values, that will do.
	choices []string
}

func (s scope) holds(other scope) bool {
	if slices.ContainsFunc(other.choices, func(choice string) bool { return !slices.Contains(s.choices, choice) }) {
		return false
	}
	if s.lastOnly {
		return other.lastOnly && s.agent == other.agent
	}
	return s.agent == "" || s.agent == other.agent
}

// claiming adds claims to a step, all with one subject and scope.
type claiming struct {
	step    *step
	subject string
	scope   scope
	flags   string
}

func (c claiming) add(topic, key string, value *jsondoc.Node) *claim {
	added := &claim{step: c.step, subject: c.subject + " " + topic, scope: c.scope, flags: c.flags, key: key, value: value}
	c.step.claims = append(c.step.claims, added)
	return added
}

// that claims something which is either asked or not.
func (c claiming) that(key string, value *jsondoc.Node) *claim { return c.add(key, key, value) }

func (c claiming) equals(key string, value *jsondoc.Node) {
	if meaning(value) != "" {
		c.add(key+"="+meaning(value), key, value)
	}
}

// each claims the items of a list or the members of an object, one by one.
func (c claiming) each(key string, value *jsondoc.Node) {
	for _, item := range slices.Concat(scenarios.Strings(value), value.Members()) {
		switch {
		case item == value || item.Key == nil:
			c.add(key+"="+meaning(item), key, value)
		case value.Get(item.Key.Text) == item:
			c.add(key+"."+item.Key.Text+"="+meaning(item), key, value)
		}
	}
}

func (c claiming) atLeast(key string, value *jsondoc.Node, bound float64) {
	if bound > 0 {
		c.that(key, value).strictness = bound
	}
}

func (c claiming) atMost(key string, value *jsondoc.Node, bound float64) {
	if !math.IsInf(bound, 1) {
		c.that(key, value).strictness = -bound
	}
}

func (c claiming) anyOf(key string, list *jsondoc.Node) {
	if patterns := texts(list); len(patterns) > 0 {
		c.add("holds", key, list).wanted = patterns
	}
}

func (c claiming) allOf(key string, list *jsondoc.Node) {
	for _, pattern := range texts(list) {
		c.add("holds", key, list).wanted = []string{pattern}
	}
}

func (c claiming) noneOf(key string, list *jsondoc.Node) {
	for _, pattern := range texts(list) {
		c.add("lacks", key, list).forbidden = []string{pattern}
	}
}

func texts(list *jsondoc.Node) []string {
	var all []string
	for _, item := range scenarios.Strings(list) {
		all = append(all, item.Str())
	}
	return all
}

func number(node *jsondoc.Node) float64 {
	value, _ := node.Float()
	return value
}

// limit reads a bound for which nothing, or 0, means that there is none.
func limit(value float64) float64 {
	if value <= 0 {
		return math.Inf(1)
	}
	return value
}

// implied reports whether some new claims demand all that an old one does.
func (c *comparison) implied(old *claim, among []*claim) bool {
	widens := func(pattern string) bool { return !c.prover.Within(pattern, old.wanted, old.flags) }
	var forbidden []string
	for _, now := range among {
		switch {
		case now.subject != old.subject || now.strictness < old.strictness:
		case old.forbidden != nil:
			// What is forbidden holds the better, the more replies it is looked for in.
			if old.scope.choices == nil && now.scope.holds(old.scope) || old.scope.choices != nil && old.scope.holds(now.scope) {
				forbidden = append(forbidden, now.forbidden...)
			}
		case old.scope.holds(now.scope) && !slices.ContainsFunc(now.wanted, widens):
			return true
		}
	}
	return len(forbidden) > 0 && c.prover.Within(old.forbidden[0], forbidden, old.flags)
}
