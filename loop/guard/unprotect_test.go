package guard

import "testing"

func TestAnUnprotectedFileIsAllProduct(t *testing.T) {
	base := memoryTree{"src/lib.rs": []byte("#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert_eq!(f(), 1); }\n}\n")}
	change := Change{Path: "src/lib.rs", Content: []byte("pub fn f() {}\n")}
	edit := New(base, Rules{Project: ".", Unprotect: []string{"src/lib.rs"}}).Split([]Change{change})[0]
	if edit.Product == nil || string(edit.Product.Content) != string(change.Content) || edit.Tests != nil || len(edit.Weakenings) > 0 {
		t.Errorf("got %+v, want the whole change as product", edit)
	}
}
