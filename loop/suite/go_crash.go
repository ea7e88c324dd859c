package suite

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

const maxGoroutines = 500

// goCrash reads the goroutine dump of a panic, a fatal error or a timeout.
type goCrash struct {
	// during is the test that the go command gave the output to.
	during *goTest
	text   excerpt
	// stacks holds the project's frames of each goroutine that has some.
	stacks                     [][]result.Frame
	function                   string
	goroutines, lastWithFrames int
	// inSubtest is true when the first goroutine was started by a test other than the main one.
	inSubtest bool
}

func (c *goCrash) add(p *goPackage, line string) {
	c.text.add([]byte(line))
	switch {
	case strings.HasPrefix(line, "goroutine "):
		c.goroutines++
	case !strings.HasPrefix(line, "\t"):
		c.function = shortText(strings.TrimSpace(line), maxLabelBytes)
		if c.goroutines == 1 && strings.HasPrefix(line, "created by testing.") {
			c.inSubtest = !strings.HasSuffix(line, " in goroutine 1\n")
		}
	case c.goroutines > 0 && len(c.stacks) < maxGoroutines:
		line = strings.TrimSpace(line)
		if module := p.suite.moduleOf(p.dir); strings.HasPrefix(line, module.path+"/") { // As -trimpath prints it.
			line = path.Join(module.dir, line[len(module.path):])
		}
		for _, frame := range p.suite.mentions(".", line) {
			if c.lastWithFrames != c.goroutines {
				c.stacks, c.lastWithFrames = append(c.stacks, nil), c.goroutines
			}
			frame.Label = c.function
			if arguments := strings.LastIndexByte(frame.Label, '('); arguments > 0 && strings.HasSuffix(frame.Label, ")") {
				frame.Label = frame.Label[:arguments]
			}
			frame.Label = path.Base(frame.Label)
			c.stacks[len(c.stacks)-1] = addMentions(c.stacks[len(c.stacks)-1], frame)
		}
	}
}

// stackOf returns the frames of the goroutine that runs a test, else those of the first.
func (c *goCrash) stackOf(test string) []result.Frame {
	top, _, isSubtest := strings.Cut(test, "/")
	for _, stack := range c.stacks {
		if slices.ContainsFunc(stack, func(f result.Frame) bool {
			return strings.Contains(f.Label, "."+top+".func") || !isSubtest && strings.HasSuffix(f.Label, "."+top)
		}) {
			return stack
		}
	}
	if len(c.stacks) == 0 {
		return nil
	}
	return c.stacks[0]
}

// goTestPanic matches a panic that package testing passes on, or raises itself.
var goTestPanic = lazyregexp.New(`\[recovered|^panic: test executed panic\(nil\) or runtime\.Goexit`)

// blame fails the tests that were running when the binary stopped, and reports whether there were any.
func (p *goPackage) blame() bool {
	if p.crash != nil && p.crash.during != nil && p.crash.during.Status == result.Failed && goTestPanic.MatchString(p.crash.text.String()) {
		// A test's panic is printed after the results of that test and of its parents. Other tests were only cut short.
		test := p.crash.during
		for p.crash.inSubtest && test.failedChild != nil {
			if test = test.failedChild; test.failedChild == nil {
				p.crash.during.Excerpt = ""
			}
		}
		test.Inherited = false
		p.addCrash(test)
		return true
	}
	blamed := false
	for _, test := range slices.Backward(p.order) {
		if test.live == nil || test.live.paused {
			continue
		}
		blamed = true
		p.end(test, result.Failed)
		switch {
		case test.Inherited:
		case p.crash != nil:
			p.addCrash(test)
		default:
			test.Excerpt = strings.TrimSpace(test.Excerpt + "\nThe test binary ended while this test was running.")
		}
	}
	return blamed
}

func (p *goPackage) addCrash(test *goTest) {
	if p.crash.during != test {
		test.Excerpt = p.budget.take(clip(test.Excerpt + "\n" + p.crash.text.String()))
	}
	p.pin(test, slices.Concat(p.crash.stackOf(test.Name), test.Frames))
}
