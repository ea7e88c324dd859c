package mutate

import (
	"fmt"
	"maps"
	"slices"

	"truegreen/loop/internal/syntax"
)

// maxCopied bounds the bytes that copies of function bodies add to one file.
const maxCopied = 600 << 10

// SwitchedExactly is Switched for mutation testing. An edit that Switched leaves
// out, or whose build depends on the rest of its function, gets a copy of that whole function.
func SwitchedExactly(file *syntax.File, edits map[int]Edit) (source []byte, included []int) {
	inPlace := maps.Clone(edits)
	maps.DeleteFunc(inPlace, func(_ int, edit Edit) bool { return edit.Kind == Removal || edit.Kind == Result })
	source, included = Switched(file, inPlace)
	rest := maps.Clone(edits)
	for _, number := range included {
		delete(rest, number)
	}
	functions, switched := Functions(file), Functions(syntax.Parse(file.Path, source))
	if len(functions) != len(switched) {
		return source, included
	}
	numbers, room := slices.Sorted(maps.Keys(rest)), maxCopied
	for i, function := range slices.Backward(functions) {
		var copies []byte
		for _, number := range numbers {
			if size := function.End - function.Start; function.Holds(rest[number].Offset) && size <= room {
				copied := variant{number, goCopy(function, function.bodyWith(file.Source, rest[number]))}
				copies = fmt.Appendf(copies, " if %s == %d { %s };", Selector, number, copied.blamable())
				included, room = append(included, number), room-size
			}
		}
		source = slices.Insert(source, switched[i].Start+1, copies...)
	}
	return source, included
}
