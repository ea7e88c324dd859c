package excerpt

import "testing"

// But for Go's, whose tests word their own, these are the excerpts of real runners.
func TestComparison(t *testing.T) {
	for _, test := range []struct{ excerpt, expected, actual string }{
		{"Error: expect(received).toBe(expected) // Object.is equality\n\nExpected: 0\nReceived: 5\n    at Object.toBe (jest/a.test.js:1:27)", "0", "5"},
		{"Error: expect(received).toEqual(expected) // deep equality\n\n- Expected  - 1\n+ Received  + 1\n\n  Object {\n    \"a\": 1,\n-   \"b\": 3,\n+   \"b\": 2,\n  }\n    at Object.toEqual (jest/a.test.js:1:118)", "Object {\n  \"a\": 1,\n  \"b\": 3,\n}", "Object {\n  \"a\": 1,\n  \"b\": 2,\n}"},
		{"Error: expect(received).not.toBe(expected) // Object.is equality\n\nExpected: not 1\n    at Object.toBe (jest/a.test.js:1:169)", "", ""},
		{"Error: expect(received).toBeGreaterThan(expected)\n\nExpected: > 3\nReceived:   1\n    at Object.toBeGreaterThan (jest/a.test.js:1:204)", "", ""},
		{"AssertionError: expected 5 to be +0 // Object.is equality\n    at vitest/a.test.js:1:62\n- Expected\n+ Received\n\n- 0\n+ 5", "0", "5"},
		{"AssertionError: expected 'a b' to deeply equal 'a c'\n    at vitest/a.test.js:1:102\nExpected: \"a c\"\nReceived: \"a b\"", "'a c'", "'a b'"},
		{"AssertionError: expected 1 to be greater than 3\n    at vitest/a.test.js:1:239", "", ""},
		{"AssertionError: expected { a: 1 } to deeply equal { a: 2 }\n    at Context.<anonymous> (test/a.js:1:106)", "{ a: 2 }", "{ a: 1 }"},
		{"AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\n\n5 !== 0\n\n    at TestContext.<anonymous> (node/a.test.js:1:86)", "0", "5"},
		{"AssertionError [ERR_ASSERTION]: 5 == 0\n    at TestContext.<anonymous> (node/a.test.js:1:192)", "0", "5"},
		{"AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal:\n+ actual - expected\n\n  {\n    a: 1,\n+   b: 2\n-   b: 3\n  }\n    at TestContext.<anonymous> (node/a.test.js:1:128)", "{\n  a: 1,\n  b: 3\n}", "{\n  a: 1,\n  b: 2\n}"},
		{"assert 5 == 0\n +  where 5 = f(50)\n\ndef test_num():\n>       assert f(50) == 0\n\ntest_a.py:3: AssertionError", "0", "5"},
		{"AssertionError: assert 'a b' == 'a c'\n  \n  - a c\n  + a b\n\ndef test_str():\n        s=\"a b\"\n>       assert s == \"a c\"\n\ntest_a.py:6: AssertionError", "'a c'", "'a b'"},
		{"assert 5 < 2\n +  where 5 = f(1)\n\ndef test_lt():\n>       assert f(1) < 2\n\ntest_a.py:8: AssertionError", "", ""},
		{"assert (5 == 5 and 5 == 6)\n +  where 5 = f(1)\n +  and   5 = f(2)\n\ndef test_and():\n>       assert f(1) == 5 and f(2) == 6\n\ntest_a.py:10: AssertionError", "", ""},
		{"AssertionError: Lists differ: [1] != [2]\n\nFirst differing element 0:\n1\n2\n\n- [1]\n+ [2]\n\nTraceback (most recent call last):\n  File \"ut/test_b.py\", line 6, in test_l\n    self.assertEqual([1], [2])", "[2]", "[1]"},
		{"thread 'num' (19901) panicked at src/lib.rs:2:11:\nassertion `left == right` failed\n  left: 5\n right: 0", "0", "5"},
		{"org.opentest4j.AssertionFailedError: expected: <1> but was: <2>", "1", "2"},
		{"price_test.go:7: Shipping(50) = 5, want 0\nprice_test.go:9: got 1, want 2", "0", "5"},
		{"a_test.go:3: got \"a, b\", want \"c\"", "\"c\"", "\"a, b\""},
		{"a_test.go:3: expected 3, got 4", "3", "4"},
		{"a_test.go:3: got nil, want an error", "", ""},
		{"panic: index out of range", "", ""},
	} {
		expected, actual, ok := Comparison(test.excerpt)
		if expected != test.expected || actual != test.actual || ok != (test.expected != "") {
			t.Errorf("%q gives %q and %q (%v), want %q and %q", test.excerpt, expected, actual, ok, test.expected, test.actual)
		}
	}
}
