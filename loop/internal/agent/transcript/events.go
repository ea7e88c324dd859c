package transcript

import (
	"strings"

	"github.com/tidwall/gjson"
)

// events makes a reader of JSON lines. Programs print other lines too, which it skips.
func events(read func(t *Transcript, kind string, event gjson.Result)) func(*Transcript, string) {
	return func(t *Transcript, line string) {
		if strings.HasPrefix(line, "{") && gjson.Valid(line) {
			event := gjson.Parse(line)
			read(t, event.Get("type").Str, event)
		}
	}
}

// amount adds the numbers at some paths. One that cannot be an amount counts as not reported.
func amount(in gjson.Result, paths ...string) float64 {
	sum := 0.0
	for _, path := range paths {
		if n := in.Get(path).Num; n > 0 && n < 1e12 {
			sum += n
		}
	}
	return sum
}

func count(in gjson.Result, paths ...string) int { return int(amount(in, paths...)) }

// call describes a tool call by the argument that says most about it.
func call(tool string, input gjson.Result) string {
	return strings.TrimSpace(tool + " " + input.Get("[command,file_path,filePath,path,pattern].0").Str)
}

func textOf(message gjson.Result) string {
	var texts []string
	for _, text := range message.Get(`content.#(type=="text")#.text`).Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}
