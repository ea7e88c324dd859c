package lsp

import (
	"errors"

	"truegreen/lsp/internal/output"
)

// methodOutput carries some lines of a run that the client follows.
const methodOutput = "truegreen/output"

// follow sends a run's output, and answers when the views have its results.
func (r request) follow() (any, error) {
	if r.Run == "" {
		return nil, errors.New("name the run to follow")
	}
	if err := r.locate(); err != nil {
		return nil, err
	}
	p := r.project
	id, err := p.store.Resolve(r.Run)
	if err != nil {
		return nil, err
	}
	run, err := output.Follow(r.asking, p.store, id, func(lines string) {
		_ = r.conn.Notify(r.ctx, methodOutput, encode(map[string]string{"run": id, "token": r.Token, "text": lines}))
	})
	if err != nil {
		return nil, err
	}
	p.history.Notice(id)
	v, err := p.settledView(r.asking)
	return v.runRow(run), err
}
