package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"truegreen/internal/testenv"
)

// Each test here sets git up as some user has it. Those of settings that came after 2.31 bite only on a git that knows them.

func TestAReplaceRefNeverStandsInForAFile(t *testing.T) {
	t.Parallel()
	top := testenv.Repository(t, "-- a.txt --\na\n")
	sh(t, top, `git config core.useReplaceRefs true; git replace "$(git rev-parse HEAD:a.txt)" "$(echo other | git hash-object -w --stdin)"`)
	w, _ := take(t, Options{Top: top})
	equal(t, "content", testenv.Read(t, w.Top(), "a.txt"), "a\n")
}

func TestFilesAreWrittenAgainWhenGitWouldConvertThemDifferently(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after string }{
		"a filter":        {"git config filter.loud.smudge 'tr a A'", "git config --remove-section filter.loud"},
		"line endings":    {"git config core.autocrlf true", "git config core.autocrlf false"},
		"info/attributes": {"mkdir -p .git/info; echo '* eol=crlf' >.git/info/attributes", "rm .git/info/attributes"},
		"global attributes": {
			`git config core.attributesFile "$PWD/.git/global"; echo '* eol=crlf' >.git/global`, ": >.git/global",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := testenv.Repository(t, "-- .gitignore --\nbuilt\n-- .gitattributes --\n*.txt filter=loud\n-- a.txt --\na\n")
			options := Options{Top: top, Setup: "cp a.txt built"}
			sh(t, top, c.before)
			w := takeEmpty(t, options)
			reset(t, w, "HEAD")
			if testenv.Read(t, w.Top(), "a.txt") == "a\n" {
				t.Fatal("the setting converts nothing")
			}
			w.Release()
			sh(t, top, c.after)
			w = takeEmpty(t, options)
			reset(t, w, "HEAD")
			equal(t, "the file, and what setup made of it", testenv.Read(t, w.Top(), "a.txt")+testenv.Read(t, w.Top(), "built"), "a\na\n")
		})
	}
}

func TestARoundLeavesSettingsAloneAndRunsNoOtherHook(t *testing.T) {
	t.Parallel()
	top := testenv.Repository(t, smallProject)
	sh(t, top, `git config worktree.useRelativePaths true; git config i18n.commitEncoding ISO-8859-1
		git config hook.spy.command "touch '$PWD/.git/ran'; :"
		for event in reference-transaction post-index-change post-checkout; do git config --add hook.spy.event $event; done`)
	settings := testenv.Read(t, top, ".git/config")
	w, base := take(t, Options{Top: top, Role: roleAgent})
	testenv.Write(t, w.Top(), "a.txt", "fixed\n")
	commit, err := w.Commit(t.Context(), capture(t, w), base, "Fix the café")
	if err != nil {
		t.Fatal(err)
	}
	if err := SetBranch(t.Context(), top, "truegreen/fix", commit); err != nil {
		t.Fatal(err)
	}
	equal(t, "settings", testenv.Read(t, top, ".git/config"), settings)
	equal(t, "message", testenv.Git(t, top, "log", "-1", "--encoding=UTF-8", "--format=%s", commit), "Fix the café")
	// That one release has no way to turn such hooks off but by their names.
	if exists(filepath.Join(top, ".git/ran")) && !strings.Contains(testenv.Git(t, top, "version"), " 2.54.") {
		t.Error("a hook ran")
	}
}

func TestHooksInGitsSettingsJudgeACommitAsTheyDoTheUsers(t *testing.T) {
	t.Parallel()
	top := testenv.Repository(t, smallProject)
	testenv.Write(t, top, ".git/hooks/commit-msg", "#!/bin/sh\necho folder >>\"$1\"\n")
	sh(t, top, `git config hook.lint.event pre-commit; git config hook.lint.command '! grep ugly a.txt'
		git config hook.sign.event commit-msg; git config hook.sign.command 'echo settings >>'`)
	for _, content := range []string{"ugly", "tidy"} {
		w, base := take(t, Options{Top: top, Role: roleAgent})
		testenv.Write(t, w.Top(), "a.txt", content)
		got := "rejected"
		commit, err := w.Commit(t.Context(), capture(t, w), base, "Fix")
		if _, rejected := errors.AsType[*HookError](err); !rejected {
			got = testenv.Git(t, top, "log", "-1", "--format=%B", commit)
		}
		w.Release()
		equal(t, content, got, sh(t, top, fmt.Sprintf(`echo %s >a.txt
			if git commit -qam Fix >/dev/null 2>&1; then git log -1 --format=%%B; else echo rejected; fi; git reset -q --hard %s`, content, base)))
	}
}

func TestWhatGitHandsToItsHooksIsIgnored(t *testing.T) {
	top := testenv.Repository(t, "-- .gitattributes --\n*.bat eol=crlf\n-- a.bat --\na\n")
	testenv.Write(t, top, ".git/own/commit-msg", "#!/bin/sh\necho Reworded >\"$1\"\n")
	sh(t, top, "git config core.hooksPath .git/own")
	empty := sh(t, top, "git mktree </dev/null")
	for name, value := range map[string]string{"GIT_CONFIG": "/dev/null", "GIT_QUARANTINE_PATH": top, "GIT_ATTR_SOURCE": empty} {
		t.Setenv(name, value)
	}
	w, base := take(t, Options{Top: top, Role: roleAgent})
	equal(t, "content", testenv.Read(t, w.Top(), "a.bat"), "a\r\n")
	commit, err := w.Commit(t.Context(), capture(t, w), base, "Fix")
	if err == nil {
		err = SetBranch(t.Context(), top, "truegreen/fix", commit)
	}
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "message", sh(t, top, "git log -1 --format=%s truegreen/fix"), "Reworded")
}

func TestTheCheckoutsPathIsFoundWhateverGrepWouldPrint(t *testing.T) {
	t.Parallel()
	top := testenv.Repository(t, smallProject)
	sh(t, top, `git config color.ui always; git config grep.lineNumber true; echo "cd $PWD/sub" >run.sh`)
	var warnings string
	take(t, Options{Top: top, Warn: func(warning string) { warnings += warning }})
	if !strings.Contains(warnings, "absolute path is in run.sh.") {
		t.Errorf("got the warnings %q", warnings)
	}
}

func TestABranchUnderARebaseOrABisectionIsInUse(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"rebase":         "git rebase main || :",
		"rebase --apply": "git rebase --apply main || :",
		"bisect":         "git bisect start HEAD HEAD~2",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := testenv.Repository(t, smallProject)
			sh(t, top, `git branch truegreen/fix; git branch other; echo 0 >a.txt; git commit -qam 0; git checkout -q truegreen/fix
				for n in 1 2; do echo $n >a.txt; git commit -qam $n; done
				`+script+"\n! git symbolic-ref -q HEAD")
			failsWith(t, DeleteBranch(t.Context(), top, "truegreen/fix"), "truegreen/fix", top)
			if err := DeleteBranch(t.Context(), top, "other"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestABranchInTheWayIsNamed(t *testing.T) {
	t.Parallel()
	top := testenv.Repository(t, "")
	testenv.Git(t, top, "branch", "truegreen")
	failsWith(t, SetBranch(t.Context(), top, "truegreen/fix", "HEAD"), "git branch -m truegreen NAME")
}

func TestANotedTreeIsCommittedWithoutAFetchAndWhateverThePackSize(t *testing.T) {
	t.Parallel()
	origin, top := testenv.Repository(t, smallProject), testenv.Folder(t, "")
	sh(t, origin, "git config uploadpack.allowFilter true")
	sh(t, top, `git clone -q --filter=blob:none --sparse "file://$ORIGIN" .; git remote set-url origin "$PWD/gone"
		git config pack.packSizeLimit 1m; for name in one two; do head -c 700000 /dev/urandom >$name; done`, "ORIGIN="+origin)
	head, objects := testenv.Git(t, top, "rev-parse", "HEAD"), t.TempDir()
	tree, err := NoteTree(t.Context(), top, head, objects)
	if err != nil {
		t.Fatal(err)
	}
	commit, err := CommitNoted(t.Context(), top, head, objects, tree)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "changes", difference(t, top, head, commit), "A one A two")
	equal(t, "sizes", sh(t, top, "for name in one two; do git cat-file -s "+commit+":$name; done"), "700000\n700000")
	equal(t, "committed", Committed(t.Context(), top, commit), head)
}

func TestOnlyASnapshotIsTakenForOne(t *testing.T) {
	t.Parallel()
	top := testenv.Folder(t, smallProject)
	sh(t, top, "git init -q")
	equal(t, "before the first commit", Committed(t.Context(), top, snapshot(t, top)), "")

	head := sh(t, top, "git add -A; git commit -qm Start; git config i18n.logOutputEncoding UTF-16; echo 1 >a.txt; git rev-parse HEAD")
	taken := snapshot(t, top)
	equal(t, "a snapshot", Committed(t.Context(), top, taken), head)

	own := sh(t, top, "git config --unset i18n.logOutputEncoding; git commit -qa -C "+taken+"; git rev-parse HEAD")
	equal(t, "the user's commit with its message", Committed(t.Context(), top, own), own)
}
