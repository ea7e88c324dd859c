package loop

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"truegreen/loop/internal/secret"
)

// readSpec returns the text of a loop's spec, or "" for a loop that has none.
func readSpec(root, name string) (string, error) {
	const longest = 100 << 10
	if name == "" {
		return "", nil
	}
	path := filepath.Join(root, name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf(`there is no file %s; write there what the agent is to improve, or correct "spec"`, name)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, longest+1))
	spec := strings.TrimSpace(strings.TrimPrefix(secret.Clean(string(text)), "\ufeff"))
	switch {
	case err != nil:
		return "", err
	case len(text) > longest:
		return "", fmt.Errorf("its spec, %s, is over %d KB, which is too long for a brief; shorten it, and let it name the other files to read", name, longest>>10)
	case bytes.ContainsRune(text, 0):
		return "", fmt.Errorf("its spec, %s, is not UTF-8 text; save it as that", name)
	case spec == "":
		return "", fmt.Errorf("its spec, %s, is empty; write there what the agent is to improve", name)
	}
	return spec, nil
}
