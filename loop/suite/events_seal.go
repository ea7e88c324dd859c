package suite

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strconv"

	"truegreen/internal/lazyregexp"
)

// seals notice results that the code under test adds to the event file, or
// changes in it. Before that code loads, a reporter prints a key, which cannot
// be read back from the pipe. Its last event signs its results with that key.
type seals map[int]*sealedWriter

// sealedWriter is one process that writes events.
type sealedWriter struct {
	key     string
	results hash.Hash
	// seal should sign digest, which covers the results up to the last end.
	seal, digest string
	// loosePass is set by a pass that no end has followed.
	loosePass bool
}

var announcedKey = lazyregexp.New("\x1e([0-9]{1,9}) ([0-9a-f]{32})$")

func (s seals) writer(process int) *sealedWriter {
	if s[process] == nil {
		s[process] = &sealedWriter{results: sha256.New()}
	}
	return s[process]
}

// takeKey returns a line of output without any key at its end.
func (s seals) takeKey(line []byte) []byte {
	match := announcedKey.FindSubmatch(line)
	if match == nil {
		return line
	}
	process, _ := strconv.Atoi(string(match[1]))
	if writer := s.writer(process); writer.key == "" {
		writer.key = string(match[2])
	}
	return line[:len(line)-len(match[0])]
}

func (s seals) note(event hookEvent, line []byte) {
	switch writer := s.writer(event.By); event.Kind {
	case "test", "fault", "error":
		writer.results.Write(line)
		writer.loosePass = writer.loosePass || event.Status.Green()
	case "end":
		writer.seal, writer.digest, writer.loosePass = event.Seal, hex.EncodeToString(writer.results.Sum(nil)), false
	}
}

// broken cannot check a reporter whose key never came, as when a script discards its output.
func (s seals) broken() bool {
	for _, writer := range s {
		sum := sha256.Sum256([]byte(writer.key + writer.digest))
		if writer.loosePass || writer.key != "" && writer.seal != hex.EncodeToString(sum[:]) {
			return true
		}
	}
	return false
}
