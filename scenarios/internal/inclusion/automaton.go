package inclusion

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
)

// search is an unanchored search after some text: the instructions that wait for the next character.
type search struct {
	waiting []uint32
	found   bool
}

// state is two searches after the same text. Of that text, anchors need only the sort of its last character.
type state struct {
	outer, inner search
	last         rune
}

// noCharacter stands before the start of a text and after its end.
const noCharacter = -1

// includes runs both searches over all texts at once, looking for one in which only inner is found.
func (p *Prover) includes(outerPattern, innerPattern *syntax.Regexp) bool {
	outer, _ := syntax.Compile(outerPattern) // It never fails.
	inner, _ := syntax.Compile(innerPattern)
	limit := min(p.spent+stepsPerProof, stepsInAll)
	letters := append([]rune{noCharacter}, alphabet(outer, inner)...)
	seen := map[string]bool{}
	for pending := []state{{last: noCharacter}}; len(pending) > 0; {
		from := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, letter := range letters {
			to := state{p.advance(outer, from.outer, from.last, letter), p.advance(inner, from.inner, from.last, letter), sortOf(letter)}
			switch {
			case p.spent > limit, letter == noCharacter && to.inner.found && !to.outer.found:
				return false
			case letter != noCharacter && !to.outer.found:
				if key := to.key(); !seen[key] {
					seen[key], pending = true, append(pending, to)
				}
			}
		}
	}
	return true
}

func (p *Prover) advance(program *syntax.Prog, from search, last, next rune) search {
	if from.found {
		return from
	}
	p.spent += 4 + len(program.Inst)/64
	var to search
	holds, visited := syntax.EmptyOpContext(last, next), make([]bool, len(program.Inst))
	for stack := append(slices.Clone(from.waiting), uint32(program.Start)); len(stack) > 0; p.spent++ {
		at := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; visited[at] {
			continue
		}
		visited[at] = true
		switch inst := &program.Inst[at]; inst.Op {
		case syntax.InstMatch:
			return search{found: true}
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			if next != noCharacter && inst.MatchRune(next) {
				to.waiting = append(to.waiting, inst.Out)
			}
		}
	}
	slices.Sort(to.waiting)
	to.waiting = slices.Compact(to.waiting)
	return to
}

func (s state) key() string {
	key := []byte{byte(s.last), 0}
	if s.inner.found {
		key[1] = 1
	}
	key = binary.AppendUvarint(key, uint64(len(s.outer.waiting)))
	for _, at := range slices.Concat(s.outer.waiting, s.inner.waiting) {
		key = binary.AppendUvarint(key, uint64(at))
	}
	return string(key)
}

func sortOf(letter rune) rune {
	switch {
	case letter == '\n':
		return letter
	case syntax.IsWordChar(letter):
		return 'a'
	}
	return ' '
}

// alphabet lists a character from each stretch of Unicode that the programs and their anchors treat alike.
func alphabet(programs ...*syntax.Prog) []rune {
	starts := []rune{0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	for _, program := range programs {
		for _, inst := range program.Inst {
			if len(inst.Rune) == 1 {
				letter := inst.Rune[0]
				starts = append(starts, letter, letter+1)
				for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
					starts = append(starts, other, other+1)
				}
			}
			for i := 0; i+1 < len(inst.Rune); i += 2 {
				starts = append(starts, inst.Rune[i], inst.Rune[i+1]+1)
			}
		}
	}
	slices.Sort(starts)
	return slices.DeleteFunc(slices.Compact(starts), func(letter rune) bool { return letter > unicode.MaxRune })
}
