package weaken

import (
	"bytes"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	prose         = lazyregexp.New(`(?i)^(readme|license|notice|\.gitignore|\.gitkeep|\.eslintrc|\.editorconfig|\.prettier)`)
	wholeOutput   = lazyregexp.New(`(?i)golden|expect|want|snap|approved|output|\.(out|stdout|stderr)$`)
	snapshotEntry = lazyregexp.New("(?m)^(exports\\[`.*`\\] = |# name: )")
)

// Data compares a golden file, a snapshot or a fixture. Any change can make a
// test accept something else, except to add cases to a list of them.
func Data(file File) []Weakening {
	old, now := plainText(file.Old), plainText(file.New)
	if file.Old == nil || isProse(path.Base(file.Path)) || file.New != nil && (bytes.Equal(old, now) || keepsData(file.Path, old, now)) {
		return nil
	}
	return dataChanged(file, "Test data", snapshotChange(file))
}

// isProse tells the README of a folder of data from a golden file such as license.golden.
func isProse(name string) bool { return prose.MatchString(name) && !wholeOutput.MatchString(name) }

// dataChanged reports the first change at or after an offset in the old content.
func dataChanged(file File, what string, from int) []Weakening {
	w := Weakening{Path: file.Path, Line: 1, Code: DataChanged, Message: what + " is changed, so the tests may accept what they refused before."}
	if file.New == nil {
		w.Code, w.Message = Deleted, what+" is deleted, so the tests can no longer hold the code to it."
		return []Weakening{w}
	}
	w.Subject = string(file.New)
	e := &edit{File: file}
	if !utf8.Valid(file.Old) || !utf8.Valid(file.New) || len(file.Old)+len(file.New) > syntax.MaxBytes {
		return []Weakening{w}
	}
	w.Restore = &Restore{0, len(file.New), string(file.Old)}
	if i := slices.IndexFunc(e.diff(), func(h hunk) bool { return h.oldEnd >= from }); i >= 0 {
		h := e.hunks[i]
		w.Line = lineAt(file.New, h.newStart)
		if h.oldEnd > h.oldStart {
			w.Old = excerpt(file.Old, h.oldStart, h.oldEnd)
		}
		if h.newEnd > h.newStart {
			w.New = excerpt(file.New, h.newStart, h.newEnd)
		}
	}
	return []Weakening{w}
}

func plainText(content []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

func keepsData(file string, old, now []byte) bool {
	if snapshotEntry.Match(old) {
		return lostSnapshot(old, now) == ""
	}
	grows := !wholeOutput.MatchString(file)
	if before, ok := decodeJSON(old); ok && path.Ext(file) == ".json" {
		after, ok := decodeJSON(now)
		return ok && (reflect.DeepEqual(before, after) || grows && addsCases(before, after))
	}
	if a, b := syntax.Parse(file, old), syntax.Parse(file, now); a != nil && b != nil && grows && a.Language != syntax.Python {
		if spelling(a.Root) == spelling(b.Root) && !bytes.Contains(old, []byte("// want")) {
			return true
		}
	}
	if grows && oneOf(path.Ext(file), ".csv", ".tsv", ".jsonl", ".ndjson") {
		before, _ := splitLines(old)
		after, _ := splitLines(now)
		return subsequence(before, after, identical)
	}
	return false
}

func snapshotEntries(content []byte) []string {
	starts := snapshotEntry.FindAllIndex(content, -1)
	entries := make([]string, len(starts))
	for i, start := range starts {
		end := len(content)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		entries[i] = strings.TrimSpace(string(content[start[0]:end]))
	}
	return entries
}

// snapshotChange returns where the first snapshot stood that is not kept.
func snapshotChange(file File) int {
	if entry := lostSnapshot(file.Old, file.New); entry != "" {
		return bytes.Index(file.Old, []byte(entry)) + 1
	}
	return 0
}

func lostSnapshot(old, now []byte) string {
	kept := map[string]bool{}
	for _, entry := range snapshotEntries(now) {
		kept[entry] = true
	}
	for _, entry := range snapshotEntries(old) {
		if !kept[entry] {
			return entry
		}
	}
	return ""
}

func decodeJSON(content []byte) (value any, ok bool) {
	clean := jsonc.ToJSON(plainText(content))
	decoder := json.NewDecoder(bytes.NewReader(clean))
	decoder.UseNumber()
	ok = json.Valid(clean) && decoder.Decode(&value) == nil
	return value, ok
}

// addsCases reports whether a list, or the lists in an object, only gained items.
func addsCases(old, now any) bool {
	if before, ok := old.(map[string]any); ok {
		after, ok := now.(map[string]any)
		for key, value := range before {
			list := strings.HasSuffix(key, "ases") || strings.HasSuffix(key, "ests")
			ok = ok && (reflect.DeepEqual(value, after[key]) || list && addsCases(value, after[key]))
		}
		return ok && len(before) == len(after)
	}
	before, wasList := old.([]any)
	after, isList := now.([]any)
	return wasList && isList && subsequence(before, after, reflect.DeepEqual)
}
