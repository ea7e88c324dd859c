package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// maxNamed bounds the files that one warning names.
const maxNamed = 3

// buildOutput holds the names of folders that are usually made from the project's code.
var buildOutput = []string{"dist", "build", "out", "lib", "bin", "target", "gen", "generated"}

// warnOfStaleCode tells of the ways in which tests may miss a change, and that only the user can close.
func (w *Workspace) warnOfStaleCode(ctx context.Context) {
	w.warnAbout(w.filesNamingCheckout(ctx), "Your checkout's absolute path is in %s. "+
		"Tests that follow it run your checkout and not the change; write a relative path.")

	var linkedBack []string
	for _, folder := range w.sharedFolders(ctx) {
		for name := range w.linksBack(folder + "/node_modules") {
			linkedBack = append(linkedBack, folder+"/node_modules/"+name)
		}
	}
	w.warnAbout(linkedBack, "A linked package loads your checkout, and not the change, through %s.")

	var built []string
	for root := range w.supply.roots {
		if w.options.Setup == "" && slices.Contains(buildOutput, path.Base(root)) && !w.supply.survey.isDependency(root) {
			built = append(built, root)
		}
	}
	w.warnAbout(built, "workspace.carry copies %s as it is. If that is built from your code, tests of it miss the change; build it with workspace.setup.")

	if reactor := w.reactorArtifacts(); w.options.Setup == "" {
		maps.DeleteFunc(reactor, func(_ string, builtWithItsUsers bool) bool { return builtWithItsUsers })
		w.warnAbout(slices.Collect(maps.Keys(reactor)), "A separate Maven build takes %s from your local repository, so its tests miss changes to that code; "+
			"join the builds with a parent pom, or install it with workspace.setup.")
	}
}

func (w *Workspace) filesNamingCheckout(ctx context.Context) []string {
	// The files are quicker to read than git's objects. Git exits with 1 if it finds none.
	found, _ := w.git(w.slot.path(indexFile)).List(ctx, inCache("grep", "--no-color", "-z", "-l", "-I", "-F", "-e", w.checkout)...)
	var files []string
	for _, file := range found {
		if matchesAny([]string{"*.md", "*.rst", "*.txt", "*.log", "*.map", "*.snap", "Dockerfile*", "*compose*.y*ml"}, path.Base(file)) {
			continue
		}
		if content, _ := os.ReadFile(w.path(file)); len(content) <= maxScript && w.supply.mover.text(string(content)) != string(content) {
			files = append(files, file)
		}
	}
	return files
}

func (w *Workspace) warnAbout(names []string, format string) {
	if len(names) == 0 {
		return
	}
	slices.Sort(names)
	listed := strings.Join(names[:min(len(names), maxNamed)], ", ")
	if len(names) > maxNamed {
		listed += fmt.Sprintf(" and %d more", len(names)-maxNamed)
	}
	if warning := fmt.Sprintf(format, listed); !w.warned[warning] {
		w.warned[warning] = true
		w.options.Warn(warning)
	}
}
