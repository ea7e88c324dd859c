package guard

import (
	"maps"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/internal/syntax"
)

// ScorerRules is what a score loop says of its scorer. Its paths and globs are relative to Project.
type ScorerRules struct {
	Project, Command string
	// Spec is the text of SpecFile.
	SpecFile, Spec string
	// Listed names more files of the scorer, and Reach the files that it scores.
	Listed, Reach []string
}

// Scorer divides the files that a score command leads to into its own and the product's.
type Scorer struct {
	// Files are its own, and Globs protect them, from the project's folder.
	Files, Globs []string
	// Guessed are those of Files that are its own merely because nothing else uses them.
	Guessed []string
	// Spared are used by nothing else either, but without them it would have nothing to score.
	Spared []string

	*scorerTrace
	loop ScorerRules
}

var (
	scorerFolder = lazyregexp.New(`(?i)^(eval(s|uation|uator)?|bench(es|marks?)?|scor(er|ing)|grad(er|ing)|perf)$`)
	answersName  = lazyregexp.New(`(?i)(^|[_.-])(expect(ed)?|gold(en)?|answers?|(ground_?)?truth|labels|solutions|baselines?|cases|dataset|holdout|evals?|bench(mark)?)([_.-]|$)`)
)

// TraceScorer follows a score command through a tree.
func TraceScorer(tree Tree, rules ScorerRules) Scorer {
	s := Scorer{scorerTrace: traceCommand(tree, rules.Project, rules.Command), loop: rules}
	own, folders := s.certain()
	doubtful := s.usedOnlyBy(own)
	s.Spared = s.subjects(own, doubtful)
	// What the spared code uses is no longer the scorer's alone.
	s.Guessed = s.usedOnlyBy(own, s.Spared...)
	s.Files = slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(own)), s.Guessed)))
	s.Globs = slices.Clone(rules.Listed)
	for _, file := range slices.Concat(folders, s.Files) {
		if !s.listed(s.Globs, file) {
			s.Globs = append(s.Globs, escapeGlob(fromFolder(rules.Project, file)))
		}
	}
	return s
}

// certain lists the files that are the scorer's whoever else uses them, and the folders that are so with any file added to them.
func (s Scorer) certain() (own map[string]bool, folders []string) {
	own = map[string]bool{}
	for file, how := range s.reached {
		name, declared := path.Base(file), s.listed(s.loop.Reach, file)
		program := s.printers[file] || how == run && checkerName.MatchString(name) && !declared && len(s.importersOf(file)) == 0
		if program || how == read && answersName.MatchString(name) && !declared {
			own[file] = true
		}
		// A new file in a Go package runs with it.
		if folder := path.Dir(file); own[file] && folder != "." && folder != s.loop.Project && (scorerFolder.MatchString(path.Base(folder)) || path.Ext(file) == ".go") {
			folders = append(folders, folder)
		}
	}
	// The folder may be named like a scorer's, and hold the product too.
	folders = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(folders))), func(folder string) bool {
		return slices.ContainsFunc(s.under(folder), func(file string) bool { return !own[file] && s.listed(s.loop.Reach, file) })
	})
	for _, folder := range folders {
		for _, file := range s.under(folder) {
			own[file] = true
		}
	}
	for _, file := range s.paths() {
		if s.listed(s.loop.Listed, file) || s.loop.SpecFile != "" && file == path.Join(s.loop.Project, s.loop.SpecFile) {
			own[file] = true
		}
	}
	return own, folders
}

// usedOnlyBy lists the reached files that nothing uses but the scorer's own files, and each other.
func (s Scorer) usedOnlyBy(own map[string]bool, except ...string) []string {
	var only []string
	for _, file := range slices.Sorted(maps.Keys(s.reached)) {
		if !own[file] && !s.listed(s.loop.Reach, file) && !slices.Contains(except, file) && !s.surveyed[file] {
			only = append(only, file)
		}
	}
	for { // Each file that drops out may take those that it uses with it.
		inside := maps.Clone(own)
		for _, file := range only {
			inside[file] = true
		}
		before := len(only)
		only = slices.DeleteFunc(only, func(file string) bool {
			return slices.ContainsFunc(s.usersOf(file), func(user string) bool { return !inside[user] })
		})
		if len(only) == before {
			return only
		}
	}
}

// subjects picks what is scored where the scorer leads to nothing that is plainly the product.
// It prefers what the spec names, and then a module to a program and a program to data.
func (s Scorer) subjects(own map[string]bool, doubtful []string) []string {
	for file := range s.reached {
		if !own[file] && !slices.Contains(doubtful, file) && layout.Of(file).Role == layout.Product {
			return nil
		}
	}
	if len(s.loop.Reach) > 0 {
		return nil
	}
	if named := slices.DeleteFunc(slices.Clone(doubtful), func(file string) bool { return !strings.Contains(s.loop.Spec, path.Base(file)) }); len(named) > 0 {
		doubtful = named
	}
	best := read
	for _, file := range doubtful {
		best = max(best, s.reached[file])
	}
	return slices.DeleteFunc(slices.Clone(doubtful), func(file string) bool { return s.reached[file] != best })
}

// Misses reports whether a file lies outside the declared reach or, with none, is
// source code that the scorer's imports do not lead to. Where they cannot tell, it is false.
func (s Scorer) Misses(file string) bool {
	if len(s.loop.Reach) > 0 {
		return !s.listed(s.loop.Reach, file)
	}
	language := syntax.LanguageOf(file)
	_, reached := s.reached[file]
	return !reached && s.has(file) && s.followed[language] && language != syntax.Java
}
