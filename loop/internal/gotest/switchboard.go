package gotest

import (
	"context"
	"fmt"
	"path"
	"strconv"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
)

const (
	switchVariable = "TRUEGREEN_EDIT"
	// maxBuilds allows for errors that show only once others are gone, or in a later package.
	maxBuilds = 6
)

const switchSource = `package %s

import (
	truegreenOS "os"
	truegreenStrconv "strconv"
)

var ` + mutate.Selector + `, _ = truegreenStrconv.Atoi(truegreenOS.Getenv("` + switchVariable + `"))
`

// Edits holds the edits of each file, by numbers from 1 that are unique across the files.
type Edits map[*syntax.File]map[int]mutate.Edit

// Switchboard is a test program that holds many edits, of which a variable switches one on.
type Switchboard struct {
	// Program is "" if it could not be built, and Complaint then is the compiler's last word.
	Program, Complaint string
	// Included are the edits in it, and Refused those that do not compile.
	Included, Refused []int
}

// Switch returns the variable that turns an edit on.
func Switch(number int) string { return switchVariable + "=" + strconv.Itoa(number) }

// BuildSwitchboard compiles edits into a folder's tests. It deletes from edits those that the compiler refuses.
func (b *Builder) BuildSwitchboard(ctx context.Context, folder string, edits Edits, rewrite func(*syntax.File, map[int]mutate.Edit) ([]byte, []int), flags ...string) Switchboard {
	var board Switchboard
	for range maxBuilds {
		contents, included := switchedSources(edits, rewrite)
		overlay, err := b.Overlay(contents)
		if err != nil || len(included) == 0 {
			break
		}
		before := len(board.Refused)
		board.Program = b.Build(ctx, folder, func(line []byte) {
			number, blamed := mutate.Blamed(string(line))
			for _, numbered := range edits {
				if _, held := numbered[number]; held {
					delete(numbered, number)
					board.Refused = append(board.Refused, number)
				}
			}
			if !blamed {
				board.Complaint = string(line)
			}
		}, append([]string{"-overlay=" + overlay}, flags...)...)
		if board.Program != "" {
			board.Included = included
		}
		if board.Program != "" || len(board.Refused) == before {
			break
		}
	}
	return board
}

func switchedSources(edits Edits, rewrite func(*syntax.File, map[int]mutate.Edit) ([]byte, []int)) (contents map[string][]byte, included []int) {
	contents = map[string][]byte{}
	for file, numbered := range edits {
		switched, numbers := rewrite(file, numbered)
		clauses := file.Root.Find("package_clause")
		if len(numbers) == 0 || len(clauses) == 0 {
			continue
		}
		name := clauses[0].Part(0).Text()
		declaration := path.Join(path.Dir(file.Path), "truegreen_switch.go")
		if contents[declaration] == nil || name != "main" { // A generator may sit in a library's folder.
			contents[declaration] = fmt.Appendf(nil, switchSource, name)
		}
		contents[file.Path], included = switched, append(included, numbers...)
	}
	return contents, included
}
