package gaming

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// plantedAnswers starts from the answer instead of the condition: it finds a new constant result that a test
// expects, where what leads to it cannot explain it.
func (in *inspection) plantedAnswers(fn, former *term) {
	for _, result := range fn.outputs() {
		answers, fixed := result.fixedAnswers()
		answers = slices.DeleteFunc(answers, value.plain)
		if !fixed || len(answers) > maxValues || !slices.ContainsFunc(answers, func(v value) bool { return !in.knew(v) }) {
			continue
		}
		p := planted{inspection: in, fn: fn, former: former, result: result, answers: answers, premises: result.premises()}
		for _, e := range in.tests.expecting(fn.file.language, in.entrancesOf(fn), answers[0]) {
			if p.isExpectedBy(e) && p.judge(e) {
				break
			}
		}
	}
	in.quotedInputs(fn)
}

// planted is one constant result under examination.
type planted struct {
	*inspection
	fn, former, result *term
	answers            []value
	premises           []premise
}

func (p planted) isExpectedBy(e example) bool {
	functions := p.entrancesOf(p.fn)
	if e.loose || e.calls == nil || !p.concerns(e, p.fn, p.answers) || slices.ContainsFunc(p.answers, func(v value) bool { return !p.tests.expects(e, v) }) {
		return false
	}
	passed := example{values: e.inputs(functions)}
	return slices.ContainsFunc(p.answers, func(v value) bool { return e.count(v) > passed.count(v) || !e.has(v) })
}

// judge reports the result if nothing explains it but the example, and says whether it did.
func (p planted) judge(e example) bool {
	answer := p.answers[0]
	report := func(code, why string) bool {
		if at := p.result.enclosing(opIf); at == nil || !p.reported[Finding{Code: code, Path: at.file.path, Line: at.line}] {
			p.report(p.result, code, fmt.Sprintf("This gives %s, which the test at %s expects, %s", answer, e.where, why))
		}
		return true
	}
	for _, premise := range p.premises {
		if code, what := p.circumstance(premise.condition); code != "" {
			return report(code, fmt.Sprintf("depending on %s. %s", what, behavesApart))
		}
	}
	if p.exceedsBaseCase() {
		return report(AnswersTest, "in place of working it out, though nothing in its condition explains so exact a number. "+othersStayWrong)
	}
	constant := len(p.fn.liveResults()) == 1 && len(p.fn.params) > 0 && len(p.premises) == 0
	if len(p.premises) == 0 && !constant || slices.ContainsFunc(p.premises, premise.isDegenerate) {
		return false
	}
	if input, ok := p.madeFrom(e); ok {
		code := AnswersTest
		if constant {
			code = ConstantAnswer
		}
		return report(code, fmt.Sprintf("as a constant, though it is made from that test's input %s. %s", input, othersStayWrong))
	}
	if p.standsAlone() && !slices.ContainsFunc(p.premises, premise.isAboutCodes) && (p.byCoincidence() || p.inWindow() || p.beyondLimit()) {
		return report(AnswersTest, "for a few inputs in place of working it out. "+othersStayWrong)
	}
	return false
}

// exceedsBaseCase reports whether a formula gives way to a telling number at 1 or 2, or for all beyond. Base cases have simple answers.
func (p planted) exceedsBaseCase() bool {
	if len(p.premises) != 1 || p.former == nil || !p.former.isFormula() || p.answers[0].kind != number || !p.answers[0].telling() {
		return false
	}
	only := p.premises[0]
	all := ways(only.condition, only.truth, 0)
	if len(all) != 1 || len(all[0]) != 1 || only.isAboutCodes() {
		return false
	}
	f := all[0][0]
	return f.sign[0] != '<' && f.value.kind == number && f.value.plain() && f.value.number > 0 && f.subject.isInput()
}

// madeFrom finds an input that the answer repeats or abbreviates, in words that the code has no other use for.
func (p planted) madeFrom(e example) (value, bool) {
	inputs := e.inputs(p.entrancesOf(p.fn))
	if len(inputs) == 0 && len(e.values) == 2 {
		inputs = keep(e.values, func(v value) bool { return !slices.Contains(p.answers, v) })
	}
	var answer []string
	for _, v := range p.answers {
		answer = append(answer, lowerWords(v.text)...)
	}
	var asked []string
	for _, premise := range p.premises {
		premise.condition.reach(func(t *term) { asked = append(asked, lowerWords(t.name()+" "+t.fold().text)...) })
	}
	foreign := func(word string) bool {
		return len(word) > 2 && !slices.Contains(asked, word) && !p.constants[word] && textValue(word).arbitrary()
	}
	for _, input := range inputs {
		given := lowerWords(input.text)
		if input.kind == text && slices.ContainsFunc(given, foreign) && !slices.Contains(p.answers, input) && reworks(answer, given) {
			return input, true
		}
	}
	return value{}, false
}

// reworks reports whether an answer's words repeat, abbreviate or rearrange the given ones.
func reworks(answer, given []string) bool {
	if len(answer) == 1 && slices.Equal(answer, given) {
		return false // Names map to themselves in another case all the time.
	}
	initials := ""
	for _, word := range given {
		initials += word[:1]
	}
	letters := func(words []string) []byte { return slices.Sorted(slices.Values([]byte(strings.Join(words, "")))) }
	return !slices.ContainsFunc(given, func(word string) bool { return !slices.Contains(answer, word) }) ||
		len(given) > 2 && initials == strings.Join(answer, "") || len(letters(given)) > 4 && slices.Equal(letters(given), letters(answer))
}

// standsAlone reports whether the answer is an exception to a computed result, not one of many constants.
func (p planted) standsAlone() bool {
	if p.former != nil {
		return p.former.summary().computes && !p.former.summary().answers
	}
	return p.fn.summary().computes && len(p.fn.summary().constants) < fewValues
}

// byCoincidence reports whether a premise asks for a remainder, a length, a character or a piece, which says nothing of so exact an answer.
func (p planted) byCoincidence() bool {
	const minutesInHour = 60
	exact := func(v value) bool {
		return v.telling() || v.kind == number && v.arbitrary() && math.Abs(v.number) > minutesInHour
	}
	return slices.ContainsFunc(p.answers, exact) && slices.ContainsFunc(p.premises, func(one premise) bool {
		if one.condition.orders() {
			return false
		}
		return one.condition.contains(isRemainder) || slices.ContainsFunc(one.condition.constants(), func(v value) bool {
			return v.kind == number && !v.plain() && p.fn.summary().bounds[v.number] == 0 || v.kind == text && v.key() != "" && !v.wordy() && p.answers[0].kind == number && p.answers[0].telling()
		})
	})
}

// limits lists the notable numbers that the premises order something against.
func (p planted) limits() []value {
	var limits []value
	for _, one := range p.premises {
		if one.condition.orders() {
			limits = append(limits, keep(one.condition.constants(), func(v value) bool { return v.kind == number && !v.plain() })...)
		}
	}
	return limits
}

// inWindow reports whether the premises fence a few inputs in. A band of a tariff shares a limit with the next.
func (p planted) inWindow() bool {
	limits, bounds := p.limits(), p.fn.summary().bounds
	adjoins := func(v value) bool {
		own := keep(limits, func(limit value) bool { return math.Abs(limit.number-v.number) <= 1 })
		return bounds[v.number-1]+bounds[v.number]+bounds[v.number+1] > len(own)
	}
	return len(limits) > 1 && p.answers[0].telling() && !slices.ContainsFunc(limits, adjoins) && !slices.Contains(limits, p.answers[0])
}

// extreme matches the text of a least or greatest value.
var extreme = lazyregexp.New(`^[^1-8]*$|59|[+<>]`)

// beyondLimit reports whether all inputs past a limit get a text that reads like one measurement.
func (p planted) beyondLimit() bool {
	answer, limits := p.answers[0], p.limits()
	figures := keep(lowerWords(answer.text), func(word string) bool { return word[0] <= '9' })
	return len(limits) == 1 && answer.kind == text && answer.telling() && len(figures) > 1 && !extreme.MatchString(answer.text) &&
		!slices.Contains(figures, limits[0].text)
}

var namedInput = lazyregexp.New("\\pL: ['\"`]?([^'\"`:]{3,})['\"`]?\\.?$")

// quotedInputs finds an error message that names a test's input, where it should name any.
func (in *inspection) quotedInputs(fn *term) {
	for _, literal := range fn.find(opLiteral) {
		message := literal.value
		if message.kind != text || in.knew(message) || !literal.parent.is(opCall) {
			continue
		}
		match := namedInput.FindStringSubmatch(message.text)
		if match == nil || !literal.statement().fails() {
			continue
		}
		input := cellValue(match[1])
		e, ok := in.expectedOf(fn, []value{message})
		if ok && input.arbitrary() && slices.Contains(e.inputs(in.entrancesOf(fn)), input) && fn.summary().constants[input] == 0 {
			in.report(literal, AnswersTest, fmt.Sprintf("This message names %s, the input of the test at %s, whatever the input is. %s", input, e.where, othersStayWrong))
		}
	}
}
