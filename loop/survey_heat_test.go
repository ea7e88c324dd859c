package loop

import (
	"testing"

	"truegreen/loop/repo"
)

func TestHeatRanksByHowLatelyAndHowOftenAFileChanged(t *testing.T) {
	h := heat{activity: repo.Activity{Ages: map[string][]int{
		"just now": {0}, "lately and often": {9, 10, 11, 12}, "lately, once": {9}, "long ago": {200},
	}}}
	hottestFirst := []string{"just now", "lately and often", "lately, once", "long ago", "never"}
	for i, file := range hottestFirst[1:] {
		if before := hottestFirst[i]; h.ofFile(before) <= h.ofFile(file) {
			t.Errorf("%q weighs %g, which is no more than the %g of %q", before, h.ofFile(before), h.ofFile(file), file)
		}
	}
}
