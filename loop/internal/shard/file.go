package shard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"truegreen/loop/result"
	"truegreen/loop/suite"
)

const fileVersion = 1

// Result is what one shard hands to the merge. It names no path of the machine that it ran on.
type Result struct {
	Version int    `json:"truegreen_shard"`
	ID      ID     `json:"shard"`
	Layer   string `json:"layer"`
	Terms
	// Head and Edited say what the tree was, for a person who must find out why two differ.
	Head   string   `json:"head,omitempty"`
	Edited []string `json:"edited,omitempty"`
	// TimingsFile is the path from the project's root of the timings, if they lay in it.
	TimingsFile string `json:"timings_file,omitempty"`
	// Expected lists the layer's checks, in order, and Checks holds those that the shard had a part in.
	Expected []Expected     `json:"expected"`
	Checks   []result.Check `json:"checks"`
	// Seen lists, by check, pieces for which some shard must have a case, unless one has them in Ran.
	Seen  map[string][]suite.Piece `json:"seen,omitempty"`
	Ran   map[string][]suite.Piece `json:"ran,omitempty"`
	Notes []string                 `json:"notes,omitempty"`
	// Files holds the ends of the logs and transcripts of failures, under the names that Checks gives them.
	Files map[string]string `json:"files,omitempty"`
	// Sum is a hash of all the rest. It shows damage, and is no proof against forgery.
	Sum string `json:"sum"`
}

// Terms are what all shards of one gate have in common.
type Terms struct {
	Program       string `json:"program"`
	Configuration string `json:"configuration"`
	Tree          string `json:"tree"`
	Timings       string `json:"timings"`
	Plan          string `json:"plan"`
}

// Expected is as much of a check as the merge needs to know.
type Expected struct {
	Name  string `json:"name"`
	Suite string `json:"suite,omitempty"`
	// OwnCommand and Plays decide what it means that the check has no cases.
	OwnCommand bool `json:"own_command,omitempty"`
	Plays      bool `json:"plays,omitempty"`
}

func (r Result) sum() string {
	r.Sum = ""
	return Digest(r)
}

// Encode returns the shard's file.
func (r Result) Encode() ([]byte, error) {
	r.Version = fileVersion
	// The sum is that of what a reader gets, in which text that is not UTF-8 has been replaced.
	var read Result
	content, err := json.Marshal(r)
	if err == nil {
		err = json.Unmarshal(content, &read)
	}
	if err != nil {
		return nil, err
	}
	read.Sum = read.sum()
	return json.Marshal(read)
}

// ErrNoShard means that a file is something else than a shard's result.
var ErrNoShard = errors.New("it is not the result of a shard")

var (
	shardStart = regexp.MustCompile(`^\s*\{\s*"truegreen_shard"`)
	ownOutput  = regexp.MustCompile(`"truegreen_(shard|timings)"|<testsuites name="truegreen |"name": "Truegreen"`)
)

// Parse reads a shard's file.
func Parse(content []byte) (Result, error) {
	var r Result
	content = asUTF8(content)
	err := json.Unmarshal(content, &r)
	switch {
	case r.Version > fileVersion:
		return Result{}, fmt.Errorf("it has format %d, and this Truegreen reads up to %d; upgrade it", r.Version, fileVersion)
	case err != nil && shardStart.Match(content):
		return Result{}, fmt.Errorf("it is cut short or damaged (%w); copy it again", err)
	case err != nil || r.Version < 1:
		return Result{}, ErrNoShard
	case !r.ID.valid() || r.Sum != r.sum():
		return Result{}, errors.New("it was changed after its shard wrote it, so cases may be missing; copy it again, or rerun the shard")
	}
	return r, nil
}

// IsOutput reports whether a file that starts so is one that Truegreen wrote for a CI system.
func IsOutput(start []byte) bool { return ownOutput.Match(bytes.TrimSpace(asUTF8(start))) }

// asUTF8 decodes a file as editors and shells save one: UTF-8, or whatever its byte order mark says.
func asUTF8(content []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // It replaces what it cannot read.
	return decoded
}

// Source describes the tree that the shard ran on.
func (r Result) Source() string {
	source := fmt.Sprintf("commit %.12s", r.Head)
	if r.Head == "" {
		source = fmt.Sprintf("files %.12s", r.Tree)
	}
	if len(r.Edited) > 0 {
		source += " with changes to " + firstFew(r.Edited)
	}
	return source
}
