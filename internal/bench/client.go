package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// client is the least that a language server needs of an editor, with one open file.
type client struct {
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	uri     string
	// pulls says that diagnostics are asked for, and not waited for.
	pulls       bool
	id, version int
}

// open starts a server, and returns once it has diagnosed a file. Settings are for a server whose diagnostics are pulled.
func (p project) open(file, text string, settings object, argv ...string) (c *client, seconds float64) {
	c = &client{command: p.command(argv...), uri: "file://" + filepath.Join(p.dir, file), pulls: settings != nil, version: 1}
	c.in, c.out = must(c.command.StdinPipe()), bufio.NewReader(must(c.command.StdoutPipe()))
	began := time.Now()
	check(c.command.Start())
	document := object{}
	if c.pulls {
		document["diagnostic"] = object{}
	}
	c.call("initialize", object{"processId": nil, "rootUri": "file://" + p.dir, "capabilities": object{"textDocument": document}})
	c.send(object{"method": "initialized", "params": object{}})
	if c.pulls {
		c.send(object{"method": "workspace/didChangeConfiguration", "params": object{"settings": settings}})
	}
	c.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": c.uri, "languageId": "json", "version": 1, "text": text}}})
	if c.diagnostics() == 0 {
		panic(fmt.Sprint(argv, " did not find the fault in ", file))
	}
	return c, time.Since(began).Seconds()
}

func (c *client) close() {
	_ = c.command.Process.Kill() // Neither server has anything to save.
	_ = c.command.Wait()
}

func (c *client) send(message object) {
	message["jsonrpc"] = "2.0"
	body := must(json.Marshal(message))
	must(fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(body), body))
}

// await reads until a message is the wanted one, and answers the server's requests with nothing.
func (c *client) await(wanted func(gjson.Result) bool) gjson.Result {
	for {
		body := make([]byte, must(strconv.Atoi(must(textproto.NewReader(c.out).ReadMIMEHeader()).Get("Content-Length"))))
		must(io.ReadFull(c.out, body))
		message := gjson.ParseBytes(body)
		if message.Get("id").Exists() && message.Get("method").Exists() {
			c.send(object{"id": message.Get("id").Value(), "result": nil})
		} else if wanted(message) {
			return message
		}
	}
}

func (c *client) call(method string, params object) gjson.Result {
	c.id++
	c.send(object{"id": c.id, "method": method, "params": params})
	return c.await(func(message gjson.Result) bool { return message.Get("id").Int() == int64(c.id) }).Get("result")
}

// diagnostics counts those of the file's latest version.
func (c *client) diagnostics() int64 {
	if c.pulls {
		return c.call("textDocument/diagnostic", object{"textDocument": object{"uri": c.uri}}).Get("items.#").Int()
	}
	return c.await(func(message gjson.Result) bool {
		return message.Get("params.uri").Str == c.uri && message.Get("params.version").Int() == int64(c.version)
	}).Get("params.diagnostics.#").Int()
}

// change sends an edit, and waits for its diagnostics.
func (c *client) change(edit object) {
	c.version++
	c.send(object{"method": "textDocument/didChange", "params": object{"textDocument": object{"uri": c.uri, "version": c.version}, "contentChanges": []object{edit}}})
	c.diagnostics()
}

// keystrokes types a letter into the scenario's first message and takes it out again, and times each answer in milliseconds.
func (c *client) keystrokes(count int) (times []float64) {
	const line, column = 3, 36
	for i := range count {
		time.Sleep(5 * time.Millisecond)
		began := time.Now()
		c.change(object{"text": "x"[i%2:], "range": object{"start": object{"line": line, "character": column}, "end": object{"line": line, "character": column + i%2}}})
		times = append(times, time.Since(began).Seconds()*1000)
	}
	return times
}
