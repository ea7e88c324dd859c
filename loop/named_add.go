package loop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"truegreen/loop/config"
	"truegreen/loop/report"
	"truegreen/scenarios/jsondoc/jsonedit"
)

// AddLoop copies a starter into the configuration, and leaves the rest of the file as it is.
func (p Project) AddLoop(ctx context.Context, name string) (report.Card, error) {
	card, err := p.Loop(ctx, name)
	if err != nil {
		return card, err
	}
	file := filepath.Join(p.Root, config.FileName)
	if !card.Starter {
		return card, Usagef("loop %q is already in %s, which was left as it is", card.Name, file)
	}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte("{}\n"), nil
	}
	if err == nil {
		text, err = jsonedit.Set(text, config.Starters()[card.Name], "loops", card.Name)
	}
	if err == nil {
		_, err = config.Parse(text)
	}
	if err == nil {
		err = jsonedit.Save(file, text)
	}
	if err != nil {
		return card, fmt.Errorf("cannot add the loop to %s, which was left as it is: %w", file, err)
	}
	card.Starter = false
	return card, nil
}
