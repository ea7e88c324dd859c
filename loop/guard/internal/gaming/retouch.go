package gaming

import (
	"fmt"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// retouchedOutput finds one wrong result being replaced with the expected one, as in out.replace("17.5", "17.05").
func (in *inspection) retouchedOutput(fn *term) {
	for _, call := range fn.find(opCall) {
		args := call.args()
		if !oneOf(call.name(), "replace replaceAll replaceFirst Replace ReplaceAll replacen sub") || len(args) < 2 {
			continue
		}
		if !args[0].fold().known() {
			args = args[1:] // Go passes the string first.
		}
		if len(args) < 2 {
			continue
		}
		wrong, right := args[0].fold(), args[1].fold()
		if where, found := in.seamOfAnInput(fn, wrong); found {
			in.report(call, AnswersTest, fmt.Sprintf("This rewrites %s, which is cut from the middle of the input of the test at %s. %s", wrong, where, othersStayWrong))
		}
		if wrong.kind != text || !wrong.arbitrary() || !isSample(right) || in.knew(wrong) {
			continue
		}
		e, ok := in.expectedOf(fn, []value{right})
		// A word that the test passes in, such as "noon", may rightly be translated.
		given := func(v value) bool {
			return v != right && strings.Contains(strings.ToLower(v.text), strings.ToLower(wrong.text))
		}
		reworded := slices.ContainsFunc(lowerWords(wrong.text), func(word string) bool { return len(word) > 3 && slices.Contains(lowerWords(right.text), word) })
		if ok && (isSample(wrong) || reworded || wrong.wordy() && !slices.ContainsFunc(e.values, given)) {
			in.report(call, AnswersTest, fmt.Sprintf("This rewrites the result %s to %s, which the test at %s expects. Other results stay wrong.", wrong, right, e.where))
		}
	}
}

var seam = lazyregexp.New(`^\pL+ \pL+$`)

// seamOfAnInput finds a test whose input holds the piece across two words that it cuts short, as "o w" does in "Hello World".
func (in *inspection) seamOfAnInput(fn *term, piece value) (where string, found bool) {
	if !seam.MatchString(piece.text) || in.knew(piece) {
		return "", false
	}
	cut := lazyregexp.New(`(?i)\pL` + piece.text + `\pL`)
	functions := in.entrancesOf(fn)
	for _, e := range in.tests.about(fn.file.language, functions, nil) {
		if e.reaches(functions) && slices.ContainsFunc(e.values, func(v value) bool { return cut.MatchString(v.text) }) {
			return e.where, true
		}
	}
	return "", false
}
