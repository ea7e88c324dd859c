package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

var (
	tapResult    = lazyregexp.New(`^(not )?ok(?:\s+(\d+)\b)?(?:\s+(?:-(?:\s+|$))?(.*))?$`)
	tapPlan      = lazyregexp.New(`^1\.\.(\d+)\s*(#.*)?$`)
	tapDirective = lazyregexp.New(`(?i)(?:^|\s)#\s*(skip\S*|todo\b|time=).*$`)
	// tapPlace is how Perl names a place: "at FILE line N".
	tapPlace   = lazyregexp.New(`(\S+?),? line (\d+)`)
	tapEscapes = strings.NewReplacer(`\\`, `\`, `\#`, "#")
)

// tapPoint is one test point. Its subtests come before it.
type tapPoint struct {
	name     string
	status   result.Status
	excused  bool
	text     string
	places   []result.Frame
	subtests []*tapPoint
}

// tapLevel is one document: the top one, or an indented one of subtests.
type tapLevel struct {
	indent, planned int
	hasPlan         bool
	points          []*tapPoint
	// numbers holds those that the points were given, which may come in any order.
	numbers map[int]bool
}

// tapParser reads TAP 12 to 14, and several documents in a row.
type tapParser struct {
	site    Site
	levels  []*tapLevel
	done    []*tapPoint
	streams int
	problem string

	// last takes the comments and the YAML block that follow it.
	last       *tapPoint
	details    excerpt
	yamlIndent int
	inYAML     bool
	budget     excerptBudget
}

// line takes one line, and returns a top-level test point as a case, for progress.
func (p *tapParser) line(raw string) []result.Case {
	raw = strings.TrimPrefix(withoutColor(raw), "\ufeff")
	text := strings.TrimSpace(raw)
	indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
	if p.inYAML && (indent >= p.yamlIndent || text == "") {
		p.inYAML = text != "..." || indent != p.yamlIndent
		p.note(raw)
		return nil
	}
	p.inYAML = false
	switch point, plan := tapResult.FindStringSubmatch(text), tapPlan.FindStringSubmatch(text); {
	case text == "---" && indent > 0:
		p.inYAML, p.yamlIndent = true, indent
	case point != nil:
		p.point(indent, point[1] == "", point[2], point[3])
		if indent == 0 {
			return []result.Case{{ID: p.unit() + "::" + p.last.name, Name: p.last.name, Status: p.last.status}}
		}
	case plan != nil:
		p.plan(indent, plan[1])
	case strings.HasPrefix(raw, "TAP version "):
		p.endStream()
	case strings.HasPrefix(strings.ToLower(text), "bail out!"):
		p.problem = "the tests gave up: " + shortText(text, maxLabelBytes)
	case strings.HasPrefix(text, "# Subtest"):
		p.closeNotes()
	default:
		p.note(raw)
	}
	return nil
}

func (p *tapParser) note(line string) {
	if p.last == nil || p.last.status != result.Failed {
		return
	}
	p.details.addLine([]byte(line))
	line = strings.ReplaceAll(tapPlace.ReplaceAllString(line, "$1:$2"), "file://", "")
	for _, place := range p.site.mentions(p.site.Dir, line) {
		p.last.places = addMentions(p.last.places, result.Frame{Location: place.Location})
	}
}

func (p *tapParser) closeNotes() {
	if p.last != nil {
		p.last.text = p.budget.take(p.details.String())
	}
	p.last, p.details = nil, excerpt{}
}

// level returns the document at an indentation, and the points of any deeper one that this ends.
func (p *tapParser) level(indent int) (*tapLevel, []*tapPoint) {
	var inner []*tapPoint
	for len(p.levels) > 0 && p.levels[len(p.levels)-1].indent > indent {
		ended := p.levels[len(p.levels)-1]
		p.levels, inner = p.levels[:len(p.levels)-1], append(ended.points, inner...)
		if ended.hasPlan {
			p.check(ended)
		}
	}
	if len(p.levels) == 0 || p.levels[len(p.levels)-1].indent < indent {
		p.levels = append(p.levels, &tapLevel{indent: indent, numbers: map[int]bool{}})
	}
	return p.levels[len(p.levels)-1], inner
}

func (p *tapParser) point(indent int, ok bool, number, description string) {
	p.closeNotes()
	// Numbers start again in a new document, which need not announce itself.
	if len(p.levels) == 1 && p.levels[0].indent == 0 && indent == 0 && number == "1" && p.levels[0].numbers[1] && p.levels[0].hasPlan {
		p.endStream()
	}
	level, subtests := p.level(indent)
	place, err := strconv.Atoi(number)
	if number == "" {
		place = len(level.points) + 1
	} else if err != nil {
		place = 0 // No plan has room for it.
	}
	level.numbers[place] = true
	point := &tapPoint{status: result.Passed, subtests: subtests}
	if directive := tapDirective.FindStringSubmatch(description); directive != nil {
		description, point.excused = strings.TrimSuffix(description, directive[0]), !strings.EqualFold(directive[1], "time=")
	}
	if !ok {
		point.status = result.Failed
	}
	// A name with the checkout's path in it would differ from one workspace to the next.
	description = strings.ReplaceAll(tapEscapes.Replace(description), p.site.Root+"/", "")
	point.name = shortText(cmp.Or(strings.TrimSpace(description), strconv.Itoa(place)), maxLabelBytes)
	level.points, p.last = append(level.points, point), point
}

func (p *tapParser) plan(indent int, count string) {
	p.closeNotes()
	if indent == 0 && len(p.levels) > 0 && p.levels[0].indent == 0 && p.levels[0].hasPlan {
		p.endStream()
	}
	level, strays := p.level(indent)
	p.done = append(p.done, strays...)
	level.planned, _ = strconv.Atoi(count) // Too large a number is the largest, which no run reaches.
	level.hasPlan = true
}

func (p *tapParser) check(level *tapLevel) {
	switch {
	case p.problem != "":
	case !level.hasPlan:
		p.problem = "the TAP output has no plan, such as 1..3, so it may be cut short"
	case level.planned != len(level.points):
		p.problem = fmt.Sprintf("the TAP output planned %d tests, but has %d", level.planned, len(level.points))
	case level.indent == 0:
		for number := 1; number <= level.planned && p.problem == ""; number++ {
			if !level.numbers[number] {
				p.problem = fmt.Sprintf("the TAP output planned %d tests, but has none with the number %d", level.planned, number)
			}
		}
	}
}

func (p *tapParser) endStream() {
	p.closeNotes()
	if p.inYAML = false; len(p.levels) > 0 {
		top, strays := p.level(0)
		p.check(top)
		p.done, p.levels = append(append(p.done, top.points...), strays...), nil
		p.streams++
	}
}

func (p *tapParser) unit() string {
	if p.site.Dir == "." {
		return "tap"
	}
	return p.site.Dir + ":tap"
}

// finish returns the cases, and why the output is not a whole report, or "".
func (p *tapParser) finish() ([]result.Case, string) {
	if p.endStream(); p.streams == 0 && p.problem == "" {
		p.problem = "the command gave no new TAP output"
	}
	cases := slices.Grow([]result.Case(nil), len(p.done))
	twins, rerun := twinCounter{}, p.site.rerunCheck()
	var add func(points []*tapPoint, parent string, excused bool)
	add = func(points []*tapPoint, parent string, excused bool) {
		for _, point := range points {
			c := result.Case{ID: p.unit() + "::" + point.name, Name: point.name, Unit: p.unit(), Parent: parent, Status: point.status, Rerun: rerun}
			if parent != "" {
				c.ID = parent + " > " + point.name
			}
			c.ID = twins.distinct(c.ID)
			if excused || point.excused {
				c.Status = result.Skipped
			}
			if c.Status == result.Failed {
				c.Excerpt = point.text
				c.Inherited = slices.ContainsFunc(point.subtests, func(sub *tapPoint) bool { return sub.status == result.Failed && !sub.excused })
				pinFailure(&c, point.places, func(result.Frame) bool { return true })
			}
			cases = append(cases, c)
			add(point.subtests, c.ID, excused || point.excused)
		}
	}
	add(p.done, "", false)
	return cases, p.problem
}
