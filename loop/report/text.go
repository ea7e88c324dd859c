// Package report draws runs: for a terminal, as Markdown and as JSON. Text from
// tests, logs and agents stays text in each of them.
package report

import (
	"regexp"
	"strings"

	"truegreen/loop/internal/secret"
)

// Masked returns text without what looks like a credential.
func Masked(text string) string { return secret.Mask(text) }

var backticks = regexp.MustCompile("`+")

// fence returns a run of backticks that is longer than any in the text.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// Code returns text as a Markdown code span on one line.
func Code(text string) string {
	text = oneLine(text)
	if strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") || text == "" {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

// Block returns text as a fenced Markdown block, which nothing in the text can close.
func Block(language, text string) string {
	text = secret.Clean(text)
	return fence(text, 3) + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence(text, 3) + "\n"
}

var (
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~]")
	// blockStart matches what would make a line a heading, a list item or a rule.
	blockStart = regexp.MustCompile(`^(\d*)([#+=.)-])`)
)

// prose keeps a sentence that quotes other people's text from being read as Markdown.
func prose(text string) string {
	return blockStart.ReplaceAllString(markup.ReplaceAllString(strings.TrimSpace(oneLine(text)), `\$0`), `$1\$2`)
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

func oneLine(text string) string { return lineBreaks.Replace(secret.Clean(text)) }

// Gist returns the end of a message, on one short line.
func Gist(message string) string {
	const limit = 240
	words := []rune(strings.Join(strings.Fields(message), " "))
	if len(words) > limit {
		return "…" + string(words[len(words)-limit:])
	}
	return string(words)
}
