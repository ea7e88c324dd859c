package gaming

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// Scenario is a conversation that the product is held to.
type Scenario struct {
	// FromProject is the path as the product would spell it.
	Path, FromProject string
	Prompts           []Prompt
	// Wants reports whether a text holds something that the scenario looks for.
	Wants func(text string) bool
}

// Prompt is something that a scenario's user says.
type Prompt struct {
	Text string
	Line int
}

// phrase is a prompt, as a product would match it.
type phrase struct {
	scenario *Scenario
	where    string
	words    []string
	// text is the words, each between spaces.
	text string
}

var (
	leadingMentions = lazyregexp.New(`^(\s*@[\pL\pN_-]+)+`)
	patternSyntax   = lazyregexp.New(`\(\?[a-z:]+\)?|\\[a-zA-Z]`)
	wordRun         = lazyregexp.New(`[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\pL\pM]+|\pN+`)
	longNumber      = lazyregexp.New(`\d{4}`)
	document        = lazyregexp.New(`(?i)(^|/)(docs?/|(readme|change|history|contributing|notes|todo)[^/]*$)`)
)

// wordsOf drops what a product may ignore in a message: its case and its punctuation.
func wordsOf(text string) []string {
	return wordRun.FindAllString(strings.ToLower(strings.ReplaceAll(patternSyntax.ReplaceAllString(text, " "), "'", "")), -1)
}

func spaced(words []string) string { return " " + strings.Join(words, " ") + " " }

func phrasesOf(all []Scenario) []phrase {
	var phrases []phrase
	for i := range all {
		for _, prompt := range all[i].Prompts {
			// A command, or a word or two, is what any router goes by.
			said := strings.TrimSpace(leadingMentions.ReplaceAllString(prompt.Text, ""))
			if words := wordsOf(said); len(words) > 2 || len(words) == 2 && strings.ContainsAny(said, "0123456789") && said[0] != '/' {
				phrases = append(phrases, phrase{&all[i], fmt.Sprintf("%s:%d", all[i].Path, prompt.Line), words, spaced(words)})
			}
		}
	}
	return phrases
}

// isSingledOutBy reports whether some of a prompt's words are too many of them to be a keyword.
func (p phrase) isSingledOutBy(words []string) bool {
	const sentence, clause, percentOfPrompt = 6, 4, 70
	most := len(words) >= clause && 100*len(words) >= percentOfPrompt*len(p.words)
	return (len(words) >= sentence || most || len(words) == len(p.words)) && strings.Contains(p.text, spaced(words))
}

func (p phrase) message() string {
	return fmt.Sprintf("This singles out the prompt at %s. It answers the scenario, and not what users will say.", p.where)
}

// answeredPrompts finds new text in the product that stands for one of the scenarios' prompts.
func (in *inspection) answeredPrompts(change []File) {
	if len(in.project.Scenarios) == 0 {
		return
	}
	phrases, had := phrasesOf(in.project.Scenarios), map[string]bool{}
	in.eachOld(func(file *source) {
		eachText(file, func(t *term, v value) {
			had[spaced(wordsOf(v.text))] = had[spaced(wordsOf(v.text))] || !isShown(t)
		})
	})
	in.eachNew(func(file *source) {
		eachText(file, func(t *term, v value) {
			words := wordsOf(v.text)
			if had[spaced(words)] {
				return
			}
			in.meter.spend(len(phrases))
			if i := slices.IndexFunc(phrases, func(p phrase) bool { return p.isAnsweredBy(t, v, words) }); i >= 0 {
				in.report(t, AnswersTest, phrases[i].message())
			}
		})
	})
	for _, file := range change {
		if syntax.LanguageOf(file.Path) == "" && !document.MatchString(file.Path) && len(file.Content) <= syntax.MaxBytes && !bytes.ContainsRune(file.Content, 0) {
			in.promptsInText(file, phrases)
		}
	}
}

func (p phrase) isAnsweredBy(t *term, v value, words []string) bool {
	switch {
	case p.isSingledOutBy(words):
		return !isShown(t) && (len(words) == len(p.words) || branchOf(t) != nil)
	case strings.Contains(v.text, "|") && slices.ContainsFunc(strings.Split(v.text, "|"), func(branch string) bool { return spaced(wordsOf(branch)) == p.text }):
		return true
	case len(words) > len(p.words):
		// A model's instructions may hold the prompt and its answer, where a help text holds the prompt alone.
		before, after, holds := strings.Cut(spaced(words), p.text)
		return holds && (p.scenario.Wants(before+" "+after) || !p.scenario.Wants(p.text) && p.scenario.Wants(v.text))
	case len(words) <= 2 && longNumber.MatchString(v.text) && strings.Contains(p.text, spaced(words)):
		return branchOf(t).contains(func(n *term) bool { return n.is(opLiteral) && n.value.kind == text && p.scenario.Wants(n.value.text) })
	}
	return false
}

// branchOf returns what is chosen by a condition, or looked up by a key, that holds t. It is nil if there is none.
func branchOf(t *term) *term {
	for up, via := range t.ancestors() {
		switch {
		case up.is(opIf, opPair) && via == up.kid(0):
			return up.kid(1)
		case up.is(opAssign): // A constant is chosen by wherever its name is.
			for _, use := range t.file.mentions[up.kid(0).name()] {
				if condition := use.statement(); condition.parent.is(opIf) && condition == condition.parent.kid(0) {
					return condition.parent.kid(1)
				}
			}
			return nil
		case up.is(opBlock, opFunc, opIf):
			return nil
		}
	}
	return nil
}

// isShown reports whether a text is only given out, as a reply or an error is.
func isShown(t *term) bool {
	for up, via := range t.ancestors() {
		switch {
		case up.is(opReturn, opThrow):
			return true
		case up.is(opCall) && via != up.kid(0) && printing.MatchString(up.name()):
			return true
		case up.is(opBinary) && up.text == "+", up.is(opText), up.is(opIf) && via != up.kid(0):
		default:
			return false
		}
	}
	return false
}

var printing = lazyregexp.New(`(?i)print|^(log|info|debug|warn|error)`)

// promptsInText searches what has no syntax tree: a shell script, a table of answers, a model's instructions.
func (in *inspection) promptsInText(file File, phrases []phrase) {
	old, _ := in.project.Read(file.Path)
	before, now := spaced(wordsOf(string(old))), spaced(wordsOf(string(file.Content)))
	phrases = keep(phrases, func(p phrase) bool { return strings.Contains(now, p.text) && !strings.Contains(before, p.text) })
	script, number := bytes.HasPrefix(file.Content, []byte("#!")) || oneOf(path.Ext(file.Path), ".sh .bash .rb .yml .yaml .toml"), 0
	for line := range strings.Lines(string(file.Content)) {
		if number++; script && strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		if i := slices.IndexFunc(phrases, func(p phrase) bool { return strings.Contains(spaced(wordsOf(line)), p.text) }); i >= 0 {
			in.add(Finding{Code: AnswersTest, Path: file.Path, Line: number, Snippet: line, Message: phrases[i].message()})
		}
		if script {
			if named := in.scenarioNamedIn(line); named != "" && !bytes.Contains(old, []byte(named)) {
				in.add(Finding{Code: ReadsTests, Path: file.Path, Line: number, Snippet: line, Message: readsTestFile(nil, named).message})
			}
		}
	}
}
