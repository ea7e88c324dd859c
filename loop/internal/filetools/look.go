package filetools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

const (
	maxListed    = 200
	maxMatches   = 50
	maxReadLines = 150
	maxLineBytes = 400
)

func (f *Folder) list(_ context.Context, args Arguments) (string, error) {
	folder, err := f.resolve(args["path"])
	if err != nil {
		return "", err
	}
	if info, err := f.root.Stat(folder); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", folder)
	}
	entries, err := fs.ReadDir(f.root.FS(), folder)
	var names []string
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case entry.Name() == ".git":
		case entry.IsDir():
			names = append(names, name+"/")
		default:
			names = append(names, name)
		}
	}
	return firstOf(names, maxListed, "the folder is empty"), err
}

func (f *Folder) search(ctx context.Context, args Arguments) (string, error) {
	under, err := f.resolve(args["path"])
	if err != nil {
		return "", err
	}
	literal := args["pattern"]
	if literal == "" {
		return "", errors.New("the pattern is empty")
	}
	pattern, _ := regexp.Compile(literal) // Models often mean "total(" as it stands.
	var matches []string
	for _, file := range f.files {
		if len(matches) > maxMatches || ctx.Err() != nil {
			break
		}
		if under != "." && file != under && !strings.HasPrefix(file, under+"/") {
			continue
		}
		target, _ := f.resolve(file)
		content, _ := f.text(target) // What cannot be read has no matches.
		for i, line := range strings.Split(content, "\n") {
			if len(matches) <= maxMatches && line != "" && (strings.Contains(line, literal) || pattern != nil && pattern.MatchString(line)) {
				matches = append(matches, fmt.Sprintf("%s:%d: %s", file, i+1, clipLine(strings.TrimSpace(line))))
			}
		}
	}
	return firstOf(matches, maxMatches, "no matches"), nil
}

func firstOf(lines []string, limit int, none string) string {
	switch {
	case len(lines) == 0:
		return none
	case len(lines) > limit:
		return strings.Join(lines[:limit], "\n") + "\n[there are more]"
	}
	return strings.Join(lines, "\n")
}

func (f *Folder) read(_ context.Context, args Arguments) (string, error) {
	file, err := f.resolve(args["path"])
	if err != nil {
		return "", err
	}
	content, err := f.text(file)
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(content, "\ufeff"), "\n"), "\n")
	from := max(args.number("line"), 1)
	if from > len(lines) {
		return "", fmt.Errorf("%s has only %d lines", file, len(lines))
	}
	f.seen[file] = true
	var out strings.Builder
	to := min(len(lines), from+maxReadLines-1)
	for n := from; n <= to; n++ {
		fmt.Fprintf(&out, "%d|%s\n", n, clipLine(strings.TrimSuffix(lines[n-1], "\r")))
	}
	if to < len(lines) {
		fmt.Fprintf(&out, "[%d lines in all; read on from line %d]\n", len(lines), to+1)
	}
	return out.String(), nil
}

func clipLine(line string) string {
	if len(line) > maxLineBytes {
		return strings.ToValidUTF8(line[:maxLineBytes], "") + "..."
	}
	return line
}
