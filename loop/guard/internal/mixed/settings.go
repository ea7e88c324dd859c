package mixed

import "truegreen/loop/guard/internal/outline"

// Setting is one value in a configuration file, with the names that lead to it.
type Setting struct {
	Names []string
	*outline.Entry
}

// TestSettings lists the settings on the test side of one version of a file.
// In a file that is no manifest, that is all of them.
func TestSettings(file File, root *outline.Entry) []Setting { return ruleFor(file).settings(root) }

func (r rule) settings(root *outline.Entry) []Setting {
	var settings []Setting
	var visit func(names []string, parent *outline.Entry, inside bool)
	visit = func(names []string, parent *outline.Entry, inside bool) {
		for _, child := range parent.Items() {
			names, side := below(names, child), test
			if !inside {
				side = r.pair(names, child, nil)
			}
			if side != product && child.Nested {
				visit(names, child, side == test)
			} else if side == test {
				settings = append(settings, Setting{names, child})
			}
		}
	}
	visit(nil, root, r == nil)
	return settings
}
