package workspace

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/repo"
)

// conversionSettings are the starts of the settings that change what git writes for a file.
var conversionSettings = []string{"core.autocrlf", "core.eol", "filter.", "attr.", "lfs.fetch", "includeif."}

// noteConversion gives up the commit's files, and what setup made of them, if git would now write them differently
// for a reason outside the commit. A filter that an agent set up would else live on in them after its removal.
func (w *Workspace) noteConversion(ctx context.Context) error {
	git := repo.Git{Dir: w.checkout}
	// Our own settings are listed too, and say whether git-lfs is installed.
	settings, err := git.List(ctx, withSettings(nil, "config", "--list", "-z")...)
	if err != nil {
		return err
	}
	global, _ := os.ReadFile(globalAttributes(ctx, git, settings))
	local, _ := os.ReadFile(filepath.Join(w.common, "info/attributes"))
	parts := []string{string(global), string(local), os.Getenv("GIT_LFS_SKIP_SMUDGE")}
	for _, setting := range settings {
		if slices.ContainsFunc(conversionSettings, func(start string) bool { return strings.HasPrefix(setting, start) }) {
			parts = append(parts, setting)
		}
	}
	if now := digest(parts...); now != w.state.Conversion {
		w.state.Conversion = now
		w.state.files.drop(func(r *record) bool { return r.Origin == fromCommit })
		w.forgetSetup()
	}
	return nil
}

// globalAttributes returns the path of the user's attributes file, given all that `git config --list -z` gave.
func globalAttributes(ctx context.Context, git repo.Git, settings []string) string {
	if slices.ContainsFunc(settings, func(setting string) bool { return strings.HasPrefix(setting, "core.attributesfile\n") }) {
		file, _ := git.Line(ctx, "config", "--type=path", "core.attributesFile")
		return resolve(git.Dir, file)
	}
	return resolve(git.Dir, filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config")), "git/attributes"))
}

// attributesChanged reports whether the commit's own attributes differ from those that its files were written under.
func (w *Workspace) attributesChanged(l *listing) bool {
	for _, file := range l.named(".gitattributes") {
		if w.state.files.get(file).Entry != l.files[file] {
			return true
		}
	}
	for r := range w.state.files.all() {
		if r.Origin == fromCommit && path.Base(r.Path) == ".gitattributes" && !l.has(r.Path) {
			return true
		}
	}
	return false
}
