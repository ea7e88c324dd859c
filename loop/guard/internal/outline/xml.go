package outline

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

func parseXML(source []byte) *Entry {
	// The decoder knows only UTF-8, and offsets must stay those of the source.
	decoder := xml.NewDecoder(bytes.NewReader(asciiOnly(source)))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	decoder.Entity = xml.HTMLEntity
	open := []*Entry{newRoot(source)}
	var text []byte
	for len(open) <= maxDepth {
		start, top := int(decoder.InputOffset()), open[len(open)-1]
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(top.Children) > 0 {
			return top
		} else if err != nil {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			entry := &Entry{Name: []string{token.Name.Local}, Start: start, Open: int(decoder.InputOffset())}
			for _, attribute := range token.Attr {
				entry.Value += attribute.Name.Local + "=" + attribute.Value + " "
			}
			text, top.Nested, top.Children = nil, true, append(top.Children, entry)
			open = append(open, entry)
		case xml.CharData:
			text = append(text, bytes.TrimSpace(token)...)
		case xml.EndElement:
			top.End, top.Value, text = int(decoder.InputOffset()), strings.Join(strings.Fields(top.Value+string(text)), " "), nil
			// An empty element that spans lines is waiting for children.
			top.Nested = top.Nested || top.Value == "" && bytes.ContainsRune(source[top.Open:start], '\n')
			if id := top.Get("artifactId").Meaning() + top.Get("id").Meaning(); id != "" && len(open) > 3 {
				top.ID = top.Name[0] + " " + id
			}
			open = open[:len(open)-1]
		case xml.Directive:
			if bytes.Contains(token, []byte("ENTITY")) {
				return nil // An entity can stand for any markup.
			}
		}
	}
	return nil
}

// asciiOnly puts a letter in place of each other byte, so that most edits to such text still show.
func asciiOnly(source []byte) []byte {
	ascii := bytes.Clone(source)
	for i, b := range ascii {
		if b >= utf8.RuneSelf {
			ascii[i] = 'a' + b%26
		}
	}
	return ascii
}
