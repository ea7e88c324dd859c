package suite

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// hookFiles are the reporters that run inside JavaScript and Python test runners.
//
//go:embed hooks/js/*.cjs hooks/js/bin hooks/python/*.py hooks/python/bin
var hookFiles embed.FS

// installHooks writes a language's reporters and their request into a scratch folder, and returns where.
func installHooks(scratch, language string, request any) (string, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	home, source := filepath.Join(realPath(scratch), "hooks"), path.Join("hooks", language)
	err = fs.WalkDir(hookFiles, source, func(name string, entry fs.DirEntry, err error) error {
		target := home + strings.TrimPrefix(name, source)
		if err != nil || entry.IsDir() {
			return os.MkdirAll(target, 0o700)
		}
		content, _ := hookFiles.ReadFile(name)
		return os.WriteFile(target, content, 0o700)
	})
	if err == nil {
		err = os.WriteFile(filepath.Join(home, "request.json"), encoded, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the test reporter: %w. Check that the disk has room", err)
	}
	return home, nil
}
