package loop

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/repo"
	"truegreen/loop/report"
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// Validate checks the scenarios and configuration at the given paths, or in the whole project.
func (p Project) Validate(ctx context.Context, paths []string) (report.Validation, error) {
	validation := report.Validation{Problems: []report.Problem{}}
	seen := map[string]bool{}
	searchesProject := len(paths) == 0
	if searchesProject {
		paths = []string{p.Root}
	}
	for _, given := range paths {
		owner, files, err := p.jsonFilesAt(ctx, given, searchesProject)
		if err != nil {
			return validation, err
		}
		for _, file := range files {
			if seen[file] {
				continue
			}
			seen[file] = true
			pointedAt := !searchesProject && (len(files) == 1 || filepath.Dir(file) == absolute(given))
			if err := p.validateFile(&validation, owner, file, pointedAt); err != nil {
				return validation, err
			}
		}
	}
	return validation, nil
}

func absolute(file string) string {
	file, _ = filepath.Abs(file) // The working directory is known by now.
	if folder, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		return filepath.Join(folder, filepath.Base(file))
	}
	return file
}

// jsonFilesAt lists the JSON files at a path, with the project that they belong to.
func (p Project) jsonFilesAt(ctx context.Context, given string, isRoot bool) (repo.Project, []string, error) {
	path := absolute(given)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return p.Project, nil, Usagef("cannot check %s: %w", given, err)
	case !info.IsDir() && (!isJSON(path) || !info.Mode().IsRegular()):
		return p.Project, nil, Usagef("cannot check %s: scenarios and %s are .json files", given, config.FileName)
	case !info.IsDir():
		owner, err := repo.Find(ctx, filepath.Dir(path))
		return owner, []string{path}, err
	}
	owner, err := repo.Find(ctx, path)
	if err != nil {
		return owner, nil, err
	}
	listed := repo.Project{Root: path} // A folder that was named is searched whatever git ignores.
	if isRoot {
		listed = owner
	}
	names, err := listed.Files(ctx)
	if isRoot && !slices.Contains(names, config.FileName) && len(p.configText()) > 0 {
		names = append(names, config.FileName)
	}
	var files []string
	for _, name := range names {
		if isJSON(name) {
			files = append(files, filepath.Join(path, name))
		}
	}
	return owner, files, err
}

func isJSON(file string) bool {
	return slices.Contains([]string{".json", ".jsonc"}, strings.ToLower(filepath.Ext(file)))
}

// validateFile takes a file that the user pointed at for a scenario wherever it lies, unless it is plainly data.
func (p Project) validateFile(validation *report.Validation, owner repo.Project, file string, pointedAt bool) error {
	data, err := readBounded(file)
	if err != nil {
		return Usagef("cannot check %s: %w", file, err)
	}
	diagnostics, checked := config.ValidateFile(owner.Root, file, data)
	inOwner, _ := owner.Relative(file)
	amongScenarios := slices.Contains(strings.Split(filepath.ToSlash(file), "/"), "scenarios")
	if !checked && pointedAt && !amongScenarios && !scenarios.IsFixture(inOwner) && !scenarios.IsData(file, data) {
		settings, _ := config.Load(owner.Root) // An invalid configuration is reported when it is checked itself.
		diagnostics, checked = scenarios.Validate(file, data, settings.ScenarioOptions()), true
	}
	if !checked {
		return nil
	}
	validation.Files++
	name, inside := p.Relative(file)
	if !inside {
		name = file
	}
	for _, d := range diagnostics {
		validation.Problems = append(validation.Problems, report.Problem{
			File: name, Path: file, Line: d.Line, Column: d.Column, EndLine: d.EndLine, EndColumn: d.EndColumn,
			Severity: d.Severity, Code: d.Code, Message: d.Message,
		})
	}
	return nil
}

// readBounded reads one byte more than a document may have, which is enough to have it refused.
func readBounded(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, jsondoc.MaxBytes+1))
}
