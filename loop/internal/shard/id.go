package shard

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxShards is far more than any CI system runs at once.
const MaxShards = 1000

// ID names shard Index of Count, from 1.
type ID struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseID reads "2/4".
func ParseID(text string) (ID, error) {
	index, count, _ := strings.Cut(text, "/")
	i, badIndex := strconv.Atoi(strings.TrimSpace(index))
	n, badCount := strconv.Atoi(strings.TrimSpace(count))
	if id := (ID{i, n}); badIndex == nil && badCount == nil && id.valid() {
		return id, nil
	}
	return ID{}, fmt.Errorf("%q names no shard; give I/N, such as 2/4, where I counts from 1 to N and N is at most %d", text, MaxShards)
}

func (id ID) valid() bool { return 1 <= id.Index && id.Index <= id.Count && id.Count <= MaxShards }

func (id ID) String() string { return fmt.Sprintf("%d/%d", id.Index, id.Count) }
