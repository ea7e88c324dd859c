package weaken

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/compare"
	"truegreen/scenarios/jsondoc"
)

var scenarioCodes = map[compare.Kind]string{
	compare.Skipped: Skipped, compare.Deselected: Narrowed, compare.Removed: Removed,
	compare.Loosened: Changed, compare.Bypassed: Bypassed, compare.InputChanged: DataChanged,
}

// maxRestores bounds the quick fixes of one scenario, each of which costs a comparison.
const maxRestores = 12

// Scenario compares a scenario by meaning. Its old version lay at oldPath. A tag among skipTags takes it out of its check.
func Scenario(file File, oldPath string, skipTags []string) []Weakening {
	if file.Old == nil || file.Path == oldPath && bytes.Equal(file.Old, file.New) {
		return nil
	}
	old, now := scenarios.Read(oldPath, file.Old), scenarios.Read(file.Path, file.New)
	switch {
	case old == nil && file.New != nil: // It could not be played, so whatever it asks now is more.
		return nil
	case now == nil:
		return dataChanged(file, "A scenario", 0)
	}
	e := &edit{File: File{Path: file.Path, Old: []byte(old.Text()), New: []byte(now.Text())}}
	losses := compare.Scripts(old, now, skipTags)
	found := make([]Weakening, len(losses))
	for i, loss := range losses {
		w := Weakening{Path: file.Path, Code: scenarioCodes[loss.Kind], Message: loss.Message, Line: lineAt(e.New, loss.At.Start)}
		w.Old, w.New = valueText(old.Text(), loss.Old), valueText(now.Text(), loss.New)
		w.Subject = loss.Message + spanText(old.Text(), loss.Old) + spanText(now.Text(), loss.New)
		if bom := len(file.New) - len(e.New); i < maxRestores && bytes.HasSuffix(file.New, e.New) {
			for _, undo := range e.undoings(loss) {
				restored := scenarios.Read(file.Path, slices.Concat(e.New[:undo.Start], []byte(undo.Text), e.New[undo.End:]))
				if restored != nil && len(compare.Scripts(old, restored, skipTags)) < len(losses) {
					w.Restore = &Restore{undo.Start + bom, undo.End + bom, undo.Text}
					break
				}
			}
		}
		found[i] = w
	}
	return found
}

// undoings lists edits that may undo a loss, the smallest first.
func (e *edit) undoings(loss compare.Weakening) []*Restore {
	var all []*Restore
	if loss.Old != nil && loss.New != nil {
		all = append(all, &Restore{loss.New.Start, loss.New.End, string(e.Old[loss.Old.Start:loss.Old.End])})
	}
	if loss.New != nil {
		if h, found := e.touching(startOf(loss.New), loss.New.End, false); found {
			all = append(all, e.undo(h))
		}
	}
	if loss.Old != nil {
		if h, found := e.touching(startOf(loss.Old), loss.Old.End, true); found {
			all = append(all, e.undo(h))
		}
	}
	return all
}

func startOf(node *jsondoc.Node) int {
	if node.Key != nil {
		return node.Key.Start
	}
	return node.Start
}

func spanText(text string, node *jsondoc.Node) string {
	if node == nil {
		return ""
	}
	return text[startOf(node):node.End]
}

// valueText shows a value with its key, on one line.
func valueText(text string, node *jsondoc.Node) string {
	var lines []string
	for line := range strings.Lines(spanText(text, node)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	joined := []byte(strings.Join(lines, " "))
	return excerpt(joined, 0, len(joined))
}

// Fixture compares a file that a scenario's agent is given. Any word of it, a comment or a new file too, can hold the answer.
func Fixture(file File, user string) []Weakening {
	message := "The fixture of " + user + " is changed, and may now hold the answer."
	if file.Old == nil {
		return []Weakening{{Path: file.Path, Line: 1, Code: DataChanged, Message: message, New: excerpt(file.New, 0, len(file.New)), Subject: string(file.New)}}
	}
	if file.New != nil && sameButLayout(file.Path, plainText(file.Old), plainText(file.New)) {
		return nil
	}
	found := dataChanged(file, "", 0)
	found[0].Code, found[0].Message = DataChanged, message
	return found
}

func sameButLayout(file string, old, now []byte) bool {
	var before, after bytes.Buffer
	switch ext := path.Ext(file); {
	case ext == ".json" && json.Compact(&before, old) == nil && json.Compact(&after, now) == nil:
		return bytes.Equal(before.Bytes(), after.Bytes())
	case oneOf(ext, ".go", ".js", ".jsx", ".ts", ".tsx", ".java", ".rs", ".css", ".html"):
		return slices.EqualFunc(bytes.Fields(old), bytes.Fields(now), bytes.Equal)
	}
	return bytes.Equal(old, now)
}
