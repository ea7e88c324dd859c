package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"truegreen/scenarios/jsondoc"
	"truegreen/scenarios/jsondoc/jsondoctest"
)

func syntaxOnly(data []byte) []jsondoc.Diagnostic { return jsondoc.Parse(data).Diagnostics() }

func TestBrokenTextGetsOneUsefulError(t *testing.T) {
	for _, test := range []struct{ marked, advice string }{
		{`«error syntax|»`, "start with {}"},
		{"«error syntax|» // nothing yet\n", "start with {}"},
		{`{"a": «error syntax|[»1, 2`, "add ]"},
		{`«error syntax|{»"a": [1, 2], "a": 3,`, "add }"},
		{"{\"a\": «error syntax|\"hel»\n, \"b\": 1}", "not closed on its line"},
		{`{"a": «error syntax|"hel\»`, "not closed"},
		{"{\"a\": \"x«error syntax|\"»\n \"b\": 2}", "comma is missing"},
		{`[{«error syntax|}» {}]`, "comma is missing"},
		{`[«error syntax|1» 2]`, "comma is missing"},
		{`{«error syntax|"a"»: , "b": 1}`, "has no value"},
		{"{«error syntax|\"a\"»:\n \"b\": 1}", "has no value"},
		{`{«error syntax|"a"» "b": 1}`, "needs a colon"},
		{`{"a": ["x", «error syntax|"b"»: 1}`, "close the list"},
		{`{"a": [1«error syntax|}»`, "close with ]"},
		{`{«error syntax|name»: 1}`, "double quotes"},
		{`{«error syntax|'»a': 1}`, "double quotes"},
		{`{"a": «error syntax|“»x”}`, "straight"},
		{`{"a": «error syntax|True»}`, "write true"},
		{`{"a": «error syntax|90s»}`, "double quotes"},
		{`{"a": «error syntax|01»}`, "a number"},
		{`{"a": «error syntax|NaN»}`, "a number"},
		{`{"a": "say "«error syntax|hi»""}`, `\"`},
		{`["main«error syntax|\.»go"]`, `\\.`},
		{`["C:«error syntax|\u»sers"]`, `\\u`},
		{"[\"a«error syntax|\t»b\"]", `\t`},
		{"{«error syntax|\u00a0»}", "U+00A0"},
		{`[1,«error syntax|,»2]`, "a value"},
		{`[«error syntax|,»]`, "a value"},
		{`{} «error syntax|}»`, "after the end"},
		{`{«error syntax|/*» never`, "*/"},
		{"{«error syntax|#» note\n}", "//"},
		{"{\n«error syntax|<<<<<<< HEAD»\n}", "merge conflict"},
		{"«error syntax|```json»\n{}\n```", "code fence"},
		{"[\"caf«error encoding|\xe9»\"]", "UTF-8"},
		{`{"a": 1, "b": {"a": 2}, «error duplicate-key|"\u0061"»: 3}`, "keep only one"},
		{strings.Repeat("[", jsondoc.MaxDepth) + "«error too-deep|[»" + strings.Repeat("[", 100_000), "flatten"},
	} {
		t.Run(test.advice, func(t *testing.T) {
			jsondoctest.Expect(t, test.marked, syntaxOnly)
			text, _ := jsondoctest.Unmark(test.marked)
			if got := syntaxOnly([]byte(text)); len(got) != 1 || !strings.Contains(got[0].Message, test.advice) {
				t.Errorf("got %v, want one message with %q", got, test.advice)
			}
		})
	}
}

func TestLimitsAreInclusive(t *testing.T) {
	deepest := strings.Repeat("[", jsondoc.MaxDepth) + strings.Repeat("]", jsondoc.MaxDepth)
	largest := deepest + strings.Repeat(" ", jsondoc.MaxBytes-len(deepest))
	if got := syntaxOnly([]byte(largest)); got != nil {
		t.Errorf("at the limits: %v", got)
	}
	if got := syntaxOnly([]byte(largest + " ")); len(got) != 1 || got[0].Code != jsondoc.CodeTooLarge || got[0].Line != 1 {
		t.Errorf("one byte over: %v", got)
	}
}

// savedForms returns a text as editors and shells save it.
func savedForms(text string) map[string][]byte {
	forms := map[string][]byte{
		"plain": []byte(text),
		"BOM":   []byte("\ufeff" + text),
		"CRLF":  []byte(strings.ReplaceAll(text, "\n", "\r\n")),
		"CR":    []byte(strings.ReplaceAll(text, "\n", "\r")),
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			encoding := unicode.UTF16(order, mark)
			forms[fmt.Sprint(encoding)], _ = encoding.NewEncoder().Bytes(forms["CRLF"])
		}
	}
	return forms
}

func TestEverySavedFormGivesTheSameValueAndPlace(t *testing.T) {
	const text = "// note\n{\n  \"é😀\": [1, /* two */ 2,], \"é😀\": \"//\",\n}\n"
	for name, data := range savedForms(text) {
		doc := jsondoc.Parse(data)
		if got, want := doc.Root.Value(), map[string]any{"é😀": "//"}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: value %v, want %v", name, got, want)
		}
		got := doc.Diagnostics()
		if len(got) != 1 {
			t.Fatalf("%s: %v", name, got)
		}
		d := got[0]
		if [4]int{d.Line, d.Column, d.EndLine, d.EndColumn} != [4]int{3, 29, 3, 34} || doc.Text[d.Start:d.End] != `"é😀"` {
			t.Errorf("%s: %+v", name, d)
		}
	}
}

func TestAFloodOfWarningsHidesNoError(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, `"own%d": 1, `, i)
	}
	doc := jsondoc.Parse([]byte("{" + text.String() + `"naem": 1}`))
	doc.Check(jsondoc.Record(jsondoc.Key("name", &jsondoc.Shape{}, "")), jsondoc.Policy{Lenient: true})
	counts := map[jsondoc.Severity]int{}
	for _, d := range doc.Diagnostics() {
		counts[d.Severity]++
	}
	if want := (map[jsondoc.Severity]int{"warning": 500, "info": 1, "error": 1}); !reflect.DeepEqual(counts, want) {
		t.Errorf("got %v, want %v", counts, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, data := range savedForms("{\"a\": [1.5e3, true, null, \"\\u00e9\\n\"], // c\n \"b\": {},}") {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc := jsondoc.Parse(data)
		diagnostics := doc.Diagnostics()
		for _, d := range diagnostics {
			if d.Start < 0 || d.Start > d.End || d.End > len(doc.Text) || d.Line < 1 || d.Column < 1 {
				t.Fatalf("out of range: %+v", d)
			}
		}
		var want any
		isJSON := json.Unmarshal([]byte(doc.Text), &want) == nil
		switch {
		case doc.Root == nil && len(diagnostics) != 1:
			t.Fatalf("an unreadable file has %d diagnostics", len(diagnostics))
		case doc.Root == nil && isJSON && diagnostics[0].Code == jsondoc.CodeSyntax:
			t.Fatalf("JSON is refused: %v", diagnostics)
		case doc.Root != nil && isJSON && !reflect.DeepEqual(doc.Root.Value(), want):
			t.Fatalf("got %v, want %v", doc.Root.Value(), want)
		case doc.Root != nil && !json.Valid([]byte(doc.Text)) && !bytes.ContainsAny(data, "/,"):
			t.Fatal("what is not JSON is accepted, and has no comment or comma to excuse it")
		}
	})
}

func TestARemovalLosesNothingInAComment(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\": 1, // one,\n\"b\": 2}":        "{\"a\": 1, // one,\n}",
		"{\"a\": \"http://a\", \"b\": 2}":      "{\"a\": \"http://a\"}",
		"{\n\"a\": \"http://a\",\n\"b\": 2\n}": "{\n\"a\": \"http://a\"\n}",
	} {
		doc := jsondoc.Parse([]byte(text))
		fix := doc.Removal(doc.Root.Get("b"))
		if got := text[:fix.Start] + fix.NewText + text[fix.End:]; got != want || jsondoc.Parse([]byte(got)).HasErrors() {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}
