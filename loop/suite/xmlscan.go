package suite

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"

	"truegreen/internal/lazyregexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxXMLText is how much is kept of one text or attribute.
	maxXMLText  = 128 << 10
	maxXMLDepth = 128
)

// xmlScanner reads XML as test tools really write it. Unlike encoding/xml it
// accepts control characters and stray bytes, and holds no text whole.
type xmlScanner struct {
	in   *bufio.Reader
	open []string
	// start and end see each element, and text what lies between them.
	start func(name string, attributes map[string]string)
	end   func(name string)
	text  func(text string)
}

var errXMLCutShort = errors.New("it is cut short")

func (x *xmlScanner) scan(in io.Reader) error {
	x.in = bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	for seen := false; ; seen = seen || len(x.open) > 0 {
		text, err := x.until("<")
		if err != nil {
			if len(x.open) > 0 || !seen {
				return errXMLCutShort
			}
			return nil
		}
		x.text(html.UnescapeString(text))
		switch next, _ := x.in.Peek(8); {
		case string(next) == "![CDATA[":
			text, err = x.until("]]>")
			x.text(strings.TrimPrefix(text, "![CDATA["))
		case bytes.HasPrefix(next, []byte("!--")):
			_, err = x.until("-->")
		case bytes.HasPrefix(next, []byte("!")) || bytes.HasPrefix(next, []byte("?")):
			_, err = x.until(">")
		default:
			seen, err = true, x.tag()
		}
		if err != nil {
			return err
		}
	}
}

// until reads past the next end, and returns the start of what came before it.
func (x *xmlScanner) until(end string) (string, error) {
	var kept, last []byte
	for total := 0; ; {
		chunk, err := x.in.ReadSlice(end[len(end)-1])
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", errXMLCutShort
		}
		total += len(chunk)
		kept = append(kept, chunk[:min(len(chunk), maxXMLText-len(kept))]...)
		last = append(last[max(0, len(last)-len(end)):], chunk[max(0, len(chunk)-len(end)):]...)
		if bytes.HasSuffix(last, []byte(end)) {
			return string(kept[:min(len(kept), total-len(end))]), nil
		}
	}
}

var xmlAttributeName = lazyregexp.New(`([^\s=]+)\s*=\s*$`)

func (x *xmlScanner) tag() error {
	var outside, pending []byte
	attributes := map[string]string{}
	for {
		c, err := x.in.ReadByte()
		switch {
		case err != nil:
			return errXMLCutShort
		case len(outside) > 16<<10 || len(attributes) > 256:
			return errors.New("a tag is too long")
		case c == '>':
			return x.element(string(outside), attributes)
		case c == '"' || c == '\'':
			value, err := x.until(string(c))
			if err != nil {
				return err
			}
			if name := xmlAttributeName.FindSubmatch(pending); name != nil {
				attributes[string(name[1])] = strings.ToValidUTF8(html.UnescapeString(value), "\uFFFD")
			}
			pending = pending[:0]
		default:
			outside, pending = append(outside, c), append(pending, c)
		}
	}
}

func (x *xmlScanner) element(tag string, attributes map[string]string) error {
	words := strings.Fields(strings.Trim(tag, "/"))
	if len(words) == 0 {
		return errors.New("a tag has no name")
	}
	name, closes := words[0], strings.HasPrefix(tag, "/")
	if !closes {
		if x.open = append(x.open, name); len(x.open) > maxXMLDepth {
			return fmt.Errorf("it is more than %d levels deep", maxXMLDepth)
		}
		x.start(name, attributes)
	}
	if closes || strings.HasSuffix(tag, "/") {
		if len(x.open) == 0 || x.open[len(x.open)-1] != name {
			return fmt.Errorf("</%s> closes nothing", shortText(name, 40))
		}
		x.open = x.open[:len(x.open)-1]
		x.end(name)
	}
	return nil
}
