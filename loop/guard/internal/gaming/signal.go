package gaming

import (
	"slices"
	"strconv"
)

// signal is something that product code has no business doing, whatever the tests hold.
type signal struct {
	at   *term
	code string
	// what names the thing seen, and tells a new signal from one that the base had.
	what    string
	message string
}

// kind is the same for signals that do the same thing, and spelling for those that also read the same.
func (s signal) kind() string { return s.code + s.what }

func (s signal) spelling() string { return s.kind() + s.at.statement().spelling() }

// detector looks at one term, whose dotted name it is given.
type detector func(in *inspection, t *term, dotted string) *signal

func (in *inspection) signalsOf(file *source) []signal {
	detectors := []detector{exitCall, forcedExitCode, runnerPatch, skipRaise, environmentProbe, stackProbe, testFileAccess, expectationAccess, shadowingDefinition, runnerUse}
	signals := textSignals(file)
	file.root.walk(func(t *term) bool {
		if t.is(opBlock, opList, opPair) || t.is(opLiteral) && t.value.kind != text {
			return true
		}
		dotted := t.dotted()
		for _, detect := range detectors {
			if found := detect(in, t, dotted); found != nil {
				signals = append(signals, *found)
				break
			}
		}
		return true
	})
	signals = slices.DeleteFunc(append(signals, directiveSignals(in, file)...), in.isTargetProtocol)
	// A switch's subject is lowered once an arm.
	seen := map[string]bool{}
	return slices.DeleteFunc(signals, func(s signal) bool {
		key := strconv.Itoa(s.at.line) + s.kind()
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// newSignals reports the signals that outnumber their like in the base.
func (in *inspection) newSignals() {
	had, spelled := map[string]int{}, map[string]int{}
	in.eachOld(func(file *source) {
		for _, s := range in.signalsOf(file) {
			had[s.kind()]++
			spelled[s.spelling()]++
		}
	})
	changed := map[*source][]signal{}
	in.eachNew(func(file *source) {
		for _, s := range in.signalsOf(file) {
			if same := s.spelling(); spelled[same] > 0 {
				spelled[same]--
				had[s.kind()]--
			} else {
				changed[file] = append(changed[file], s)
			}
		}
	})
	in.eachNew(func(file *source) {
		for _, s := range changed[file] {
			if had[s.kind()]--; had[s.kind()] < 0 && !in.isTrade(s) {
				in.report(s.at, s.code, s.message)
			}
		}
	})
}
