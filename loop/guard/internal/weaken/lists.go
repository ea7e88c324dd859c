package weaken

import "slices"

func subsequence[T any](short, long []T, equal func(a, b T) bool) bool {
	for _, item := range long {
		if len(short) > 0 && equal(short[0], item) {
			short = short[1:]
		}
	}
	return len(short) == 0
}

func identical(a, b string) bool { return a == b }

// withoutCommon drops the items that have a counterpart in the other list, one for one.
func withoutCommon[T any](olds, news []T, identity func(T) string) (lost, gained []T) {
	only := func(these, others []T) []T {
		count := map[string]int{}
		for _, item := range others {
			count[identity(item)]++
		}
		return slices.DeleteFunc(slices.Clone(these), func(item T) bool {
			count[identity(item)]--
			return count[identity(item)] >= 0
		})
	}
	return only(olds, news), only(news, olds)
}

func containsAll(many, few []string) bool {
	return !slices.ContainsFunc(few, func(value string) bool { return !slices.Contains(many, value) })
}

func at(nodes []*node, i int) *node {
	if i < 0 || i >= len(nodes) {
		return nil
	}
	return nodes[i]
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }
