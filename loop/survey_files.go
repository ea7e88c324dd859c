package loop

import (
	"cmp"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"truegreen/loop/internal/mutants"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

// maxSurveyed bounds the files that one survey opens. A budget seldom reaches that far.
const maxSurveyed = 200

// notShipped matches code that is no part of the product, and is surveyed only on request.
var notShipped = regexp.MustCompile(`(^|/)(vendor|third_party|node_modules|dist|examples?|docs?|scripts|benches|benchmarks?|migrations|\.[^/]+)/` +
	`|(^|/)(setup|noxfile|manage|__main__)\.py$|(^|/)build\.rs$|(^|/)\.[^/]+$|\.config\.\w+$|\.d\.[cm]?ts$`)

// openFiles picks the product's files in scope, hottest first.
func (s *survey) openFiles(at place) {
	asked := s.plan.asked
	tests := s.askedTests()
	files := slices.DeleteFunc(slices.Clone(at.Files), func(file string) bool {
		if asked.File != "" && tests == nil {
			return file != asked.File
		}
		language := string(syntax.LanguageOf(file))
		return language == "" || asked.Suite != "" && language != asked.Suite || !inFolder(file, asked.Dir) ||
			notShipped.MatchString(file) && !isJava(file) || s.divider.guard.Protects(s.FromTop(file))
	})
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(s.heat.ofFile(s.FromTop(b)), s.heat.ofFile(s.FromTop(a))) })
	for _, file := range files {
		if len(s.files) == maxSurveyed {
			s.note("Only the %d files that changed last and most were surveyed; --file takes any other.", maxSurveyed)
			break
		}
		if !s.isCovered(at, file, tests) || !isBuilt(at.Root, file) {
			continue
		}
		source, _ := os.ReadFile(filepath.Join(at.Root, file)) // What cannot be read has no mutants.
		if opened := mutants.Open(file, source); opened != nil {
			s.files = append(s.files, opened)
		}
	}
}

// isJava marks a language whose folders are package names, such as com/example.
func isJava(file string) bool { return syntax.LanguageOf(file) == syntax.Java }

// askedTests lists the test files that the scope names. It is nil if the scope is product code, or all.
func (s *survey) askedTests() []string {
	asked := s.plan.asked
	if asked.Case+asked.Tag == "" && (asked.File == "" || !s.divider.guard.Protects(s.FromTop(asked.File))) {
		return nil
	}
	files := []string{asked.File}
	for _, c := range result.Filter(s.evidence.Base.Cases(), s.inScope) {
		files = append(files, c.Declared.File)
	}
	return files
}

// isCovered reports whether a check answers for a file and, where some tests were asked for, whether one of them belongs to it.
func (s *survey) isCovered(at place, file string, tests []string) bool {
	return slices.ContainsFunc(s.layer.Checks, func(check layers.Check) bool {
		if !s.mayReach(check, file) || check.Runner.Stack() == "" {
			return s.mayReach(check, file)
		}
		related, covered := check.Related(at.Checkout, file)
		return covered && (tests == nil || slices.ContainsFunc(related, func(test string) bool { return slices.Contains(tests, test) }))
	})
}

// mayReach reports whether a check's tests could run a file. A plain command counts only where no suite has the file's language.
func (s *survey) mayReach(check layers.Check, file string) bool {
	isSuiteOf := func(check layers.Check) bool {
		return check.Runner != nil && check.Runner.Stack() != "" && check.Runner.Stack() == string(syntax.LanguageOf(file))
	}
	if check.Runner == nil || check.Plays() || !inFolder(file, check.Dir) {
		return false
	}
	hasSuite := slices.ContainsFunc(s.layer.Checks, func(other layers.Check) bool { return other.Runner != nil && other.Runner.Stack() != "" })
	return isSuiteOf(check) || check.Runner.Stack() == "" && !slices.ContainsFunc(s.layer.Checks, isSuiteOf) && (!check.Plain() || !hasSuite)
}

// isBuilt is false for a link, and for a Go file of another platform, whose mutants nothing could notice.
func isBuilt(root, file string) bool {
	if info, err := os.Lstat(filepath.Join(root, file)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	if syntax.LanguageOf(file) != syntax.Go {
		return true
	}
	built, _ := build.Default.MatchFile(filepath.Join(root, path.Dir(file)), path.Base(file))
	return built
}

func checkNames(checks []layers.Check) (names []string) {
	for _, check := range checks {
		names = append(names, check.Name)
	}
	return names
}

// testsAnything reports whether a check could reach one of the surveyed files.
func (s *survey) testsAnything(check layers.Check) bool {
	return slices.ContainsFunc(s.files, func(file *mutants.File) bool { return s.mayReach(check, file.Path) })
}
