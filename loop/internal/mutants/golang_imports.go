package mutants

import (
	"bytes"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"truegreen/loop/internal/proc"
)

// importsFormat has `go list` print a package's import path, its folder and all that it needs, between tabs.
const importsFormat = `{{if not .Standard}}{{.ImportPath}}{{"\t"}}{{.Dir}}{{"\t"}}{{join .Deps "\t"}}{{end}}`

// listImports asks Go, once for each module, what each package's tests are built from.
func (s *goSource) listImports(ctx context.Context) error {
	byModule := map[string][]string{}
	for folder := range s.packages {
		top, _ := s.ModuleOf(folder)
		byModule[top] = append(byModule[top], s.Abs(folder))
	}
	for top, folders := range byModule {
		var listing bytes.Buffer
		exit, err := proc.Run(ctx, proc.Command{
			Argv: slices.Concat([]string{"go", "list", "-deps", "-test", "-f", importsFormat}, s.Flags, folders),
			Dir:  s.Abs(top), Env: s.Env, Output: &listing, Stderr: io.Discard,
		})
		if err != nil || exit != (proc.Exit{}) {
			return errNoProgram
		}
		s.readImports(listing.String())
	}
	for _, p := range s.packages {
		if p.imports == nil {
			return errNoProgram
		}
	}
	return nil
}

// readImports relies on Go listing a package after all that it needs. The test program of
// the package p is listed as "p.test", and a package that is rebuilt for it as "q [p.test]".
func (s *goSource) readImports(listing string) {
	folderOf := map[string]string{}
	for line := range strings.Lines(listing) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) < 2 {
			continue
		}
		name, dir, needs := fields[0], fields[1], fields[2:]
		folder, inside := strings.CutPrefix(dir+"/", s.Root.Name()+"/")
		folder = path.Clean(folder)
		if externalTests := strings.Contains(name, "_test ["); inside && !externalTests {
			folderOf[name] = folder
		}
		tested, isProgram := strings.CutSuffix(name, ".test")
		if p := s.packages[folder]; p != nil && isProgram {
			p.imports = map[string]string{folder: tested}
			for _, needed := range needs {
				if folder, inProject := folderOf[needed]; inProject {
					p.imports[folder], _, _ = strings.Cut(needed, " ")
				}
			}
		}
	}
}
