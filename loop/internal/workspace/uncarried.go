package workspace

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// cacheNames are what tools and editors leave behind, and no test needs.
var cacheNames = []string{
	"__pycache__", "*.pyc", ".*cache", ".cache-*", ".hypothesis", ".tox", ".nox", ".coverage*", "coverage", "coverage.*", "htmlcov", ".nyc_output",
	"target", ".gradle", ".turbo", "*.tsbuildinfo", "*.log", "*.prof", "*.test", "*.orig", "*.bak", "*~", ".*.sw[a-p]", "tags",
	".idea", "*.iml", ".vscode", ".claude", ".aider*", ".direnv", ".DS_Store", "Thumbs.db",
}

// needRanks are the ignored files that tests most often need, likeliest first.
var needRanks = [][]string{
	{".env", ".env.test*"},
	{".env*", "*.env"},
	{"*local*", "*secret*", "*credential*", "*config*", "*settings*", "*.pem", "*.key", "*.crt"},
	{"*.json", "*.y*ml", "*.toml", "*.ini", "*.properties", "*.db", "*.sqlite*", "*data*", "*fixture*"},
	{"*.go", "*.py", "*.[jt]s", "*.rs", "*.java", "*.so", "*generated*", "gen", "dist"},
}

func isCache(file string) bool {
	name := path.Base(file)
	return matchesAny(cacheNames, name) && !strings.HasPrefix(name, ".env") || isVolatile(file)
}

// Uncarried returns the ignored files and folders of the user's checkout that
// the workspace is not given and that are no caches, those that a test is
// likeliest to need first. Each is relative to the project, as carry takes it.
func (w *Workspace) Uncarried(ctx context.Context) []string {
	found, err := surveyCheckout(ctx, w.checkout)
	if err != nil || w.supply == nil {
		return nil
	}
	files := slices.DeleteFunc(found.extras, func(file string) bool {
		return w.state.files.has(file) || w.supply.covers(file) || isCache(file) || w.isCarriedWithin(found, file)
	})
	for i, file := range files {
		files[i], _ = filepath.Rel(w.options.Project, file)
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(needRank(a), needRank(b)) })
	return files
}

// isCarriedWithin reports whether a folder holds nothing but caches and what is supplied.
func (w *Workspace) isCarriedWithin(found survey, folder string) bool {
	return stampAt(filepath.Join(w.checkout, folder)) == folderStamp &&
		!slices.ContainsFunc(found.entries(folder), func(file string) bool { return !isCache(file) && !w.supply.covers(file) })
}

func needRank(file string) int {
	rank := slices.IndexFunc(needRanks, func(patterns []string) bool { return matchesAny(patterns, strings.ToLower(path.Base(file))) })
	if rank < 0 {
		rank = len(needRanks)
	}
	if strings.HasPrefix(file, "../") {
		return 2*rank + 1
	}
	return 2 * rank
}
