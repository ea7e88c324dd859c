package lsp

import (
	"context"
	"errors"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"truegreen/loop/repo"
	"truegreen/lsp/internal/work"
)

type phase int

const (
	created phase = iota
	initialized
	shutDown
)

type server struct {
	protocol.UnimplementedServer
	// ctx ends with the session.
	ctx     context.Context
	options Options
	conn    jsonrpc2.Conn
	client  protocol.Client
	group   *work.Group
	exited  chan error

	publisher   *publisher
	changes     *changes
	lensRefresh *work.Job
	fileEvents  *work.Job

	// phase belongs to the goroutine that reads messages, which also sets can before anything else runs.
	phase phase
	can   abilities

	// applying keeps a second request from making the same edits again.
	applying sync.Mutex

	mu sync.Mutex // guards the fields below
	// documents is by path as the client spells it. active is the one last opened, edited or acted on.
	documents map[string]*document
	active    string
	folders   []folder
	aliases   map[string]string
	projects  map[repo.Project]*project
	// homes holds the project of each real folder that has been asked about.
	homes map[string]home
	// touched holds the real paths from file events that are yet to be handled.
	touched map[string]bool
	epochs  epochs
	// parked holds the answers to a question that the client could not ask.
	parked []action
}

// epochs count the events after which what was read from saved files, or from HEAD, must be read again.
type epochs struct{ files, head int }

func newServer(ctx context.Context, conn jsonrpc2.Conn, options Options) *server {
	s := &server{
		ctx: ctx, options: options, conn: conn, client: protocol.ClientDispatcher(conn), exited: make(chan error, 1),
		documents: map[string]*document{}, aliases: map[string]string{}, projects: map[repo.Project]*project{},
		homes: map[string]home{}, touched: map[string]bool{},
	}
	s.group = work.NewGroup(s.log)
	s.publisher, s.changes = newPublisher(s), newChanges(s)
	s.fileEvents = s.group.Job(s.handleFileEvents)
	s.lensRefresh = s.group.BackgroundJob(func() {
		if s.can.refreshLenses {
			_ = s.client.CodeLensRefresh(s.ctx)
		}
	})
	return s
}

// admit refuses messages that come before initialize or after shutdown.
func (s *server) admit(method string) error {
	switch {
	case method == protocol.MethodExit:
	case s.phase == created && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "send initialize first")
	case s.phase == initialized && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case s.phase == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	}
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.phase = shutDown
	return nil
}

func (s *server) Exit(context.Context) error {
	var err error
	if s.phase != shutDown {
		err = errors.New("the editor sent exit without shutdown")
	}
	select {
	case s.exited <- err:
	default:
	}
	return nil
}
