package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
)

// methodIdle is answered once all that came before it has been published.
const methodIdle = "truegreen/idle"

// requestFailed is the protocol's code for a sound request that has no answer.
const requestFailed = -32803

// request is one use of a protocol extension.
type request struct {
	*invocation
	// asking ends when the client takes the request back.
	asking context.Context
	parameters
}

// parameters is what requests take beside a command's argument.
type parameters struct {
	Expand []string `json:"expand"`
	Query  string   `json:"query"`
	Token  string   `json:"token"`
}

// extension answers the requests in docs/protocol.md.
func (s *server) extension(ctx context.Context, method string, params []byte) (any, error) {
	if method == methodIdle {
		return nil, s.group.Idle(ctx)
	}
	handle, known := map[string]func(request) (any, error){
		"truegreen/status": request.status,
		"truegreen/tests":  request.tests,
		"truegreen/runs":   request.runs,
		"truegreen/follow": request.follow,
		"truegreen/review": request.review,
		"truegreen/loops":  request.loops,
	}[method]
	if !known {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "Truegreen has no method %q", method)
	}
	r := request{invocation: &invocation{server: s}, asking: ctx}
	if err := errors.Join(json.Unmarshal(params, &r.argument), json.Unmarshal(params, &r.parameters)); err != nil && len(params) > 0 {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s: %v", method, err)
	}
	answer, err := handle(r)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, jsonrpc2.NewError(requestFailed, plainText(err.Error()))
	}
	return encode(answer), nil
}

// views returns a view of the URI's project or, without one, of each that the user works on.
func (r request) views() ([]*view, error) {
	if r.URI == "" {
		r.folderProjects()
		return r.allViews(r.asking)
	}
	v, err := r.view()
	return []*view{v}, err
}

// view returns one of the project that a command with the same argument would work on.
func (r request) view() (*view, error) {
	if err := r.locate(); err != nil {
		return nil, err
	}
	return r.project.settledView(r.asking)
}

func (p *project) settledView(ctx context.Context) (*view, error) {
	err := p.server.settle(ctx, p)
	return p.view(), err
}

// allViews leaves out the projects that are open only because a dependency's file, or a fixture's, was looked at.
func (s *server) allViews(ctx context.Context) ([]*view, error) {
	projects := s.allProjects()
	if err := s.settle(ctx, projects...); err != nil {
		return nil, err
	}
	s.mu.Lock()
	folders := slices.Clone(s.folders)
	s.mu.Unlock()
	var views []*view
	for _, p := range projects {
		inWorkspace := len(folders) == 0 || slices.ContainsFunc(folders, func(f folder) bool { return within(f.real, p.Root) || within(p.Root, f.real) })
		if v := p.view(); inWorkspace && !p.isFixture() || len(v.board.Runs()) > 0 {
			views = append(views, v)
		}
	}
	for _, v := range views {
		v.several = len(views) > 1
	}
	return views, nil
}

// settle waits until the boards reflect every message so far. Unlike idleness, that comes even while a run keeps the server busy.
func (s *server) settle(ctx context.Context, projects ...*project) error {
	// The publisher may find that a file was written, which sends the history back to work.
	err := errors.Join(s.fileEvents.Wait(ctx), s.publisher.job.Wait(ctx))
	for _, p := range projects {
		err = errors.Join(err, p.history.Wait(ctx))
	}
	return errors.Join(err, s.publisher.job.Wait(ctx))
}
