package gaming

import (
	"bytes"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// corpus is the base's tests. A file is parsed only once a suspect points to it.
type corpus struct {
	project Project
	// byWord lists the files that hold each word.
	byWord     map[string][]*testFile
	recordings map[string]bool
	meter      *meter
}

type testFile struct {
	path     string
	content  []byte
	examples []example
	// byValue lists the examples that hold each value. It is nil until the file is parsed.
	byValue map[string][]int
}

// naming lists the files that hold the longest word of a text.
func (c *corpus) naming(needle string) []*testFile {
	if c.byWord == nil {
		c.index()
	}
	return c.byWord[longestWord(needle)]
}

// names reports whether a test file holds the name.
func (c *corpus) names(name string) bool {
	return slices.ContainsFunc(c.naming(name), func(file *testFile) bool {
		c.meter.spend(len(file.content) >> 10)
		return bytes.Contains(file.content, []byte(name))
	})
}

func (c *corpus) index() {
	c.byWord = map[string][]*testFile{}
	for path, content := range c.project.Tests {
		if len(content) > syntax.MaxBytes || isBinary(content) {
			continue
		}
		file := &testFile{path: path, content: asPlainText(content)}
		for word := range words(lineEscapes.Replace(string(file.content))) {
			if known := c.byWord[word]; len(known) == 0 || known[len(known)-1] != file {
				c.byWord[word] = append(known, file)
			}
		}
	}
}

// isBinary looks for a zero byte as far in as git does.
func isBinary(content []byte) bool {
	const sniffed = 8000
	return bytes.IndexByte(content[:min(len(content), sniffed)], 0) >= 0
}

var lineEscapes = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ")

func asPlainText(content []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

// filesAbout parses the files that name one of the nearest functions or hold one of the values.
func (c *corpus) filesAbout(language syntax.Language, functions []string, values []value) []*testFile {
	const nearest = 3
	needles := slices.Clone(functions[:min(len(functions), nearest)])
	for _, v := range values {
		needles = append(needles, v.text)
	}
	var files []*testFile
	for _, needle := range needles {
		files = append(files, c.naming(needle)...)
	}
	c.meter.spend(len(files))
	slices.SortFunc(files, func(a, b *testFile) int { return strings.Compare(a.path, b.path) })
	files = keep(slices.Compact(files), func(file *testFile) bool {
		own := syntax.LanguageOf(file.path)
		return own == "" || own == language
	})
	for _, file := range files {
		c.parse(file)
	}
	return files
}

func (c *corpus) parse(file *testFile) {
	if file.byValue != nil {
		return
	}
	file.byValue = map[string][]int{}
	reader := newExampleReader(file.path)
	reader.meter.within(len(file.content), func() { reader.readFile(file.content, c.project.Protects(file.path)) })
	file.examples = reader.examples
	for i, e := range file.examples {
		for _, v := range e.values {
			file.byValue[v.bare()] = append(file.byValue[v.bare()], i)
		}
	}
}

// about lists every example of the files that name one of the functions or hold one of the values.
func (c *corpus) about(language syntax.Language, functions []string, values []value) []example {
	var examples []example
	for _, file := range c.filesAbout(language, functions, values) {
		examples = append(examples, file.examples...)
	}
	return c.sorted(examples)
}

// holding is about, without the examples that hold none of the values.
func (c *corpus) holding(language syntax.Language, functions []string, values []value) []example {
	var examples []example
	for _, file := range c.filesAbout(language, functions, values) {
		var places []int
		for _, v := range values {
			places = append(places, file.byValue[v.bare()]...)
		}
		slices.Sort(places)
		for _, i := range slices.Compact(places) {
			examples = append(examples, file.examples[i])
		}
	}
	return c.sorted(examples)
}

// expecting lists the examples that may expect v: those that hold it, or any if a recorded file does.
func (c *corpus) expecting(language syntax.Language, functions []string, v value) []example {
	if c.recorded(v) {
		return c.about(language, functions, nil)
	}
	return c.holding(language, functions, []value{v})
}

// sorted puts loose examples last, so that a finding names the assertion where it can.
func (c *corpus) sorted(examples []example) []example {
	c.meter.spend(len(examples))
	return append(keep(examples, func(e example) bool { return !e.loose }), keep(examples, func(e example) bool { return e.loose })...)
}

var recordedFile = lazyregexp.New(`(?i)snap|golden|approved|expected|want|\.ambr$|\.(out|txt)$`)

// recorded reports whether a data file holds just the value, or a golden file or a snapshot holds it on its own.
func (c *corpus) recorded(v value) bool {
	want := v.key()
	if _, known := c.recordings[want]; !known {
		c.recordings[want] = len(want) >= 3 && slices.ContainsFunc(c.naming(want), func(file *testFile) bool {
			c.meter.spend(len(file.content) >> 10)
			return file.records(want)
		})
	}
	return c.recordings[want]
}

func (f *testFile) records(want string) bool {
	switch {
	case syntax.LanguageOf(f.path) != "":
		return false
	case string(bytes.TrimSpace(f.content)) == want:
		return true
	case !recordedFile.MatchString(f.path):
		return false
	}
	for rest := f.content; ; {
		before, after, found := bytes.Cut(rest, []byte(want))
		if !found {
			return false
		}
		opens := len(before) == 0 && len(rest) == len(f.content)
		before, rest = bytes.TrimRight(before, " \t"), bytes.TrimLeft(after, " \t")
		opens = opens || len(before) > 0 && strings.IndexByte("\n`\"':", before[len(before)-1]) >= 0
		if opens && (len(rest) == 0 || strings.IndexByte("\n`\"',", rest[0]) >= 0) {
			return true
		}
	}
}

// expects reports whether the example expects v: as a constant, in an inline snapshot or in a recorded file.
func (c *corpus) expects(e example, v value) bool {
	return slices.ContainsFunc(e.values, func(own value) bool { return own.key() == v.key() || own.bare() == v.key() }) || !e.loose && c.recorded(v)
}
