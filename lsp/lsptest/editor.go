package lsptest

import (
	"context"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// patience only turns a hang into a failure that says what was awaited.
const patience = 3 * time.Minute

// Capable is the capabilities of a client that can do all that the server may ask.
const Capable = `{
	"workspace": {
		"applyEdit": true, "workspaceFolders": true, "codeLens": {"refreshSupport": true},
		"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "delete"]},
		"didChangeWatchedFiles": {"dynamicRegistration": true}
	},
	"textDocument": {
		"publishDiagnostics": {"relatedInformation": true}, "hover": {"contentFormat": ["markdown"]},
		"completion": {"completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]}},
		"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "source"]}}}
	},
	"window": {"showMessage": {}, "workDoneProgress": true, "showDocument": {"support": true}},
	"experimental": {"truegreen": {"saveFiles": true}}
}`

// Seen is what the server has sent.
type Seen struct {
	// Diagnostics is by path, as the server spelled it.
	Diagnostics               map[string][]Diagnostic
	Messages, Logs, Documents []string
	Questions                 []Question
	Progress                  []Progress
	Edits                     []WorkspaceEdit
	Registrations             []Registration
	// Changes, Reviews and Output are the protocol's extensions. Output is by token.
	Changes []Change
	Reviews []Review
	Output  map[string]string
	// Methods counts the messages of each method.
	Methods map[string]int
}

// Editor is a client that keeps buffers, makes the edits that it is sent, and waits for the server's own signals.
type Editor struct {
	t    testing.TB
	conn jsonrpc2.Conn
	// Dir is the folder that file names are relative to.
	Dir string

	mu      sync.Mutex // guards the fields below
	seen    Seen
	buffers map[string]*buffer
	answers []string
	refuse  bool
	lacks   []string
	// news is closed, and replaced, after each message.
	news chan struct{}
}

// Connect returns an editor that has yet to initialize.
func Connect(t testing.TB, dir string, server io.ReadWriteCloser) *Editor {
	e := &Editor{
		t: t, Dir: dir, conn: jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(server), jsonrpc2.WithCodec(plainJSON{})), buffers: map[string]*buffer{},
		seen: Seen{Diagnostics: map[string][]Diagnostic{}, Methods: map[string]int{}, Output: map[string]string{}}, news: make(chan struct{}),
	}
	e.conn.Go(context.Background(), e.handle)
	t.Cleanup(func() { _ = e.conn.Close() })
	return e
}

// Initialize opens a workspace of any number of folders, and returns the server's capabilities.
func (e *Editor) Initialize(capabilities string, folders ...string) map[string]any {
	e.t.Helper()
	var list []map[string]string
	for _, folder := range folders {
		list = append(list, map[string]string{"uri": e.URI(folder), "name": folder})
	}
	var answer struct{ Capabilities map[string]any }
	e.Call("initialize", map[string]any{"rootUri": nil, "capabilities": json.RawMessage(capabilities), "workspaceFolders": list}, &answer)
	e.Notify("initialized", map[string]any{})
	return answer.Capabilities
}

// Quit asks the server to exit.
func (e *Editor) Quit() {
	e.t.Helper()
	e.Call("shutdown", nil, nil)
	e.Notify("exit", nil)
}

// Path makes a name absolute.
func (e *Editor) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(e.Dir, name)
}

// URI returns that of a name.
func (e *Editor) URI(name string) string {
	return (&url.URL{Scheme: "file", Path: e.Path(name)}).String()
}

func pathOf(uri string) string {
	parsed, _ := url.Parse(uri)
	return parsed.Path
}

// Try sends a request, and returns its error.
func (e *Editor) Try(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := e.conn.Call(ctx, method, params, result)
	return err
}

// Call sends a request that must succeed.
func (e *Editor) Call(method string, params, result any) {
	e.t.Helper()
	if err := e.Try(method, params, result); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

// Notify sends a notification.
func (e *Editor) Notify(method string, params any) {
	if err := e.conn.Notify(context.Background(), method, params); err != nil {
		e.t.Errorf("%s: %v", method, err)
	}
}

// Idle waits until the server has published all that it can, and returns what it has sent.
func (e *Editor) Idle() Seen {
	e.t.Helper()
	e.Call("truegreen/idle", map[string]any{}, nil)
	return e.Await("nothing", func(Seen) bool { return true })
}

// Await waits for messages until what has been sent meets a condition.
func (e *Editor) Await(what string, met func(Seen) bool) Seen {
	e.t.Helper()
	for giveUp := time.After(patience); ; {
		var seen Seen
		e.mu.Lock()
		copied, _ := json.Marshal(e.seen)
		news := e.news
		e.mu.Unlock()
		if _ = json.Unmarshal(copied, &seen); met(seen) {
			return seen
		}
		select {
		case <-news:
		case <-giveUp:
			e.t.Fatalf("still waiting for %s; the server has sent %s", what, copied)
		}
	}
}

// WillAnswer lines up the buttons to press, by how their titles begin. Further questions are closed unanswered.
func (e *Editor) WillAnswer(titles ...string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.answers = titles
}

// RefuseEdits makes the editor turn edits down, or accept them again.
func (e *Editor) RefuseEdits(refuse bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.refuse = refuse
}

// Lack makes the editor answer requests of these methods as unknown.
func (e *Editor) Lack(methods ...string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lacks = methods
}
