package guard

import (
	"slices"
	"testing"
)

func TestTestsKnowsAnAssertionThatCanFail(t *testing.T) {
	for _, c := range []struct {
		file, source string
		asserts      bool
	}{
		{"a_test.go", "package a\nfunc TestA(t *testing.T) { if F(1) != 2 { t.Fail() } }", true},
		{"a_test.go", "package a\nfunc TestA(t *testing.T) { require.Equal(t, 2, F(1)) }", true},
		{"a_test.go", "package a\nfunc TestA(t *testing.T) { t.Log(F(1)) }", false},
		{"a_test.go", "package a\nfunc TestA(t *testing.T) { F(1); if 1 != 1 { t.Fail() } }", false},
		{"a_test.go", "package a\nfunc TestA(t *testing.T) { F(1); if false { t.Fail() } }", false},
		{"test_a.py", "def test_a():\n    with pytest.raises(KeyError):\n        f(1)\n", true},
		{"test_a.py", "def test_a():\n    x = f(1)\n    assert x == x\n", false},
		{"test_a.py", "def test_a():\n    f(1)\n    assert 1 + 1 == 2\n", false},
		{"test_a.py", "def test_a():\n    f(1)\n    try:\n        assert f(1) == 2\n    except AssertionError:\n        pass\n", false},
		{"a.test.js", "test('a', () => { expect(() => f(1)).toThrow(); });", true},
		{"a.test.js", "test('a', () => { f(1); expect(true).toBe(true); });", false},
		{"ATest.java", "class ATest { @Test void a() { assertThrows(E.class, () -> f(1)); } }", true},
		{"ATest.java", "class ATest { @Test void a() { f(1); assertTrue(true); } }", false},
		{"a.rs", "#[test]\n#[should_panic]\nfn a() { f(1); }", true},
		{"a.rs", "#[test]\nfn a() { assert!(matches!(f(1), Some(2))); }", true},
		{"a.rs", "#[test]\nfn a() { f(1); assert!(true); }", false},
	} {
		if tests := Tests(c.file, []byte(c.source)); len(tests) != 1 || tests[0].Asserts != c.asserts {
			t.Errorf("%s: got %+v, want one test with Asserts %v", c.source, tests, c.asserts)
		}
	}
}

func TestClaimsIgnoreSpelling(t *testing.T) {
	tests := Tests("test_a.py", []byte("def test_a():\n    assert f(1) == 2\ndef test_b():\n    got = f(1)\n    assert 2 == got, 'why'\ndef test_c():\n    assert f(3) == 2\n"))
	if !slices.Equal(tests[0].Claims, tests[1].Claims) || slices.Equal(tests[0].Claims, tests[2].Claims) {
		t.Errorf("only the first two claim the same: %+v", tests)
	}
}

func TestWithoutTests(t *testing.T) {
	for file, c := range map[string]struct{ source, want string }{
		"test_a.py":  {"def test_a():\n    assert f()\n\n\n# Idle.\n@mark.slow\ndef test_b():\n    f()\n", "def test_a():\n    assert f()\n"},
		"a.test.js":  {"describe('d', () => {\n  it('a', () => { f(); });\n  it('b', () => { f(); });\n});\n", "describe('d', () => {\n  it('a', () => { f(); });\n});\n"},
		"ATest.java": {"class ATest {\n  @Test void a() {}\n\n  @Test\n  void b() {}\n}\n", "class ATest {\n  @Test void a() {}\n}\n"},
		"a.rs":       {"#[test]\nfn a() {}\n\n#[test]\n#[ignore]\nfn b() {}\n", "#[test]\nfn a() {}\n"},
	} {
		if got := WithoutTests(file, []byte(c.source), Tests(file, []byte(c.source))[1:]); string(got) != c.want {
			t.Errorf("%s: got %q, want %q", file, got, c.want)
		}
	}
}
