package workspace

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// installMarks are the files that npm, pnpm and Yarn write to node_modules as they finish.
var installMarks = []string{".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"}

var patchesOnInstall = regexp.MustCompile(`"postinstall"|patch-package|ts-patch`)

const (
	// installSlack allows for file systems that round times.
	installSlack = 2 * time.Second
	// postinstallSlack allows for a project's own script, such as patch-package, which runs after the mark is written.
	postinstallSlack = 10 * time.Minute
)

// EditedDependencies returns the files of installed Python and Node packages that
// the tests can load, and that were edited after they were installed. Those in
// the checkout are named from its top. It comes after a run of the tests.
func (w *Workspace) EditedDependencies() []string {
	if w.latest == nil {
		return nil
	}
	w.notePythonPaths()
	sites := w.onlyShared(slices.Collect(maps.Keys(w.outside)))
	for file := range w.supply.files {
		if path.Base(file) == "site-packages" {
			sites = append(sites, filepath.Join(w.checkout, file))
		}
	}
	edited := w.editedNodeFiles()
	for _, site := range sites {
		for _, file := range editedPythonFiles(site) {
			file, _ = below(w.checkout, file)
			edited = append(edited, file)
		}
	}
	slices.Sort(edited)
	// What setup installs afresh is no longer the user's copy.
	return slices.DeleteFunc(edited, func(file string) bool { return !filepath.IsAbs(file) && w.state.files.get(file).Origin != fromCheckout })
}

// editedNodeFiles goes by times, since installers keep no checksums of single files.
func (w *Workspace) editedNodeFiles() []string {
	slack := installSlack
	for _, manifest := range w.latest.named("package.json") {
		if content, _ := os.ReadFile(w.path(manifest)); patchesOnInstall.Match(content) {
			slack = postinstallSlack
		}
	}
	var installed int64
	for file, from := range w.supply.files {
		if slices.Contains(installMarks, path.Base(file)) {
			installed = max(installed, from.stamp.Modified)
		}
	}
	var edited []string
	for file, from := range w.supply.files {
		laterThan := func(moment int64) bool { return moment != 0 && from.stamp.Modified > moment+int64(slack) }
		// A folder that was copied without its times has new ones throughout.
		if laterThan(installed) && from.stamp.isRegular() && matchesAny([]string{"*.js", "*.[cm]js"}, path.Base(file)) &&
			laterThan(w.supply.files[packageManifest(file)].stamp.Modified) && !isOwnCopy(file) {
			edited = append(edited, file)
		}
	}
	return edited
}

// packageManifest returns the package.json of the installed package that holds a file, or "" for a tool's own folder.
func packageManifest(file string) string {
	for dir := range parents(file) {
		above := path.Dir(dir)
		if strings.HasPrefix(path.Base(above), "@") {
			above = path.Dir(above)
		}
		if path.Base(above) == "node_modules" {
			if strings.HasPrefix(path.Base(dir), ".") || strings.HasSuffix(dir, "@prisma/client") {
				break // Generated code.
			}
			return dir + "/package.json"
		}
	}
	return ""
}

// isOwnCopy reports whether a file is pnpm's hard link to one of the project's own, which changes with it.
func isOwnCopy(file string) bool { return strings.Contains(file, "file+") }

// editedPythonFiles returns the modules that are newer than their package's RECORD, and match no checksum that any RECORD gives.
func editedPythonFiles(site string) []string {
	records, _ := filepath.Glob(filepath.Join(escapeGlob(site), "*.dist-info/RECORD"))
	checksums, newer := map[string][]string{}, map[string]bool{}
	for _, record := range records {
		content, _ := os.ReadFile(record)
		rows, _ := csv.NewReader(strings.NewReader(string(content))).ReadAll()
		installed := stampAt(record).Modified
		for _, row := range rows {
			if len(row) > 1 && strings.HasSuffix(row[0], ".py") && filepath.IsLocal(row[0]) && strings.HasPrefix(row[1], "sha256=") {
				file := filepath.Join(site, row[0])
				checksums[file] = append(checksums[file], strings.TrimRight(row[1], "="))
				newer[file] = stampAt(file).Modified > installed
			}
		}
	}
	var edited []string
	for file, suspect := range newer {
		if suspect {
			content, _ := os.ReadFile(file)
			sum := sha256.Sum256(content)
			if !slices.Contains(checksums[file], "sha256="+base64.RawURLEncoding.EncodeToString(sum[:])) {
				edited = append(edited, file)
			}
		}
	}
	return edited
}
