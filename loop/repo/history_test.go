package repo

import (
	"maps"
	"slices"
	"testing"

	"truegreen/internal/testenv"
)

func TestHistoryIsReadWhateverTheUsersSettings(t *testing.T) {
	project := changed(t)
	for name, value := range map[string]string{
		"i18n.logOutputEncoding": "UTF-16", "blame.ignoreRevsFile": ".git-blame-ignore-revs", "color.ui": "always", "log.showRoot": "false",
	} {
		testenv.Git(t, project.Top, "config", name, value)
	}
	activity, err := project.Activity(t.Context(), "fix", 10)
	if got := activity.Ages["list.txt"]; err != nil || !slices.Equal(got, []int{0, 1}) {
		t.Fatalf("got the ages %v, %v", activity.Ages, err)
	}
	if got := activity.LineAges(t.Context(), "list.txt", 1); !maps.Equal(got, map[int]int{1: 0}) {
		t.Errorf("got the lines' ages %v", got)
	}
}

func TestAPatchAppliesWhateverTheUsersSettings(t *testing.T) {
	dir := testenv.Repository(t, "-- .gitmodules --\n[submodule \"lib\"]\npath = lib\nurl = ./lib\nignore = all\n-- a.txt --\none\n\ntwo\n")
	testenv.Write(t, dir, "a.txt", "one\n\nTWO\n")
	testenv.Git(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+testenv.Git(t, dir, "rev-parse", "HEAD")+",lib", "a.txt")
	want := testenv.Git(t, dir, "write-tree")
	for name, value := range map[string]string{"diff.noprefix": "true", "diff.context": "0", "diff.suppressBlankEmpty": "true", "diff.submodule": "log", "color.ui": "always"} {
		testenv.Git(t, dir, "config", name, value)
	}
	patch, err := open(t, dir).Patch(t.Context(), "HEAD", want)
	if err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, dir, ".git/patch", string(patch))
	testenv.Git(t, dir, "read-tree", "HEAD")
	testenv.Git(t, dir, "apply", "--cached", ".git/patch")
	if testenv.Git(t, dir, "write-tree") != want {
		t.Errorf("this patch gives another tree:\n%s", patch)
	}
}
