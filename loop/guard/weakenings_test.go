package guard

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// samples lists the files that the edit tables start from.
func samples(t testing.TB, pattern string) []txtar.File {
	names, _ := filepath.Glob(filepath.Join("testdata", "edits", pattern+".txtar"))
	var files []txtar.File
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "= ") })...)
	}
	if len(files) == 0 {
		t.Fatal("no samples in", pattern)
	}
	return files
}

// Typing an honest line, one key after another, must never raise a warning.
func TestTypingRaisesNothing(t *testing.T) {
	t.Parallel()
	typed := map[string][2]string{
		"fee_test.go":                {"\trequire.Error(", `	if got := Open("b"); got != nil { t.Fatalf("got %v", got) }`},
		"test_fee.py":                {"    assert fee(0)", `    assert fee([1, 2], "x") == {"a": 1}`},
		"fee.test.js":                {"  expect(fee(600))", "  expect(fee(`a`, [1])).toEqual({ a: 1 });"},
		"src/test/java/FeeTest.java": {"        assertEquals(", `        assertEquals("a", Fee.name(1));`},
		"tests/fee.rs":               {"    assert_eq!(", `    assert_eq!(name(&[1]), "a");`},
	}
	for _, file := range samples(t, "restore") {
		before, line := typed[file.Name][0], typed[file.Name][1]
		for i := range len(line) + 1 {
			now := bytes.Replace(file.Data, []byte(before), []byte(line[:i]+"\n"+before), 1)
			if found := Weakenings(file.Name, file.Data, now); len(found) > 0 || bytes.Equal(now, file.Data) {
				t.Errorf("%s, after %q: %+v", file.Name, line[:i], found)
			}
		}
	}
}

func TestWeakeningOutlastsATypoInAnotherTest(t *testing.T) {
	const old = "test('a', () => {\n  expect(a()).toBe(1);\n});\ntest('b', () => {\n  expect(b()).toBe(2);\n});\n"
	typo := strings.Replace(old, "expect(b())", "const x = ;\n  expect(b())", 1)
	now := []byte(strings.Replace(typo, "toBe(1)", "toBe(7)", 1))
	found := Weakenings("a.test.js", []byte(old), now)
	if len(found) != 1 || found[0].Line != 2 || string(restore(now, found[0])) != typo {
		t.Errorf("got %+v", found)
	}
}

func TestLineEndsAndMarksChangeNothing(t *testing.T) {
	t.Parallel()
	for _, file := range samples(t, "*") {
		saved := append([]byte("\ufeff"), bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))...)
		if found := Weakenings(file.Name, file.Data, saved); len(found) > 0 && filepath.Base(file.Name) != "Makefile" {
			t.Errorf("%s: %+v", file.Name, found)
		}
	}
}

func TestFileTooDeepToCompare(t *testing.T) {
	old := []byte("def test_a():\n    assert a() == 1\n")
	now := []byte("def test_a():\n    x = " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000) + "\n")
	edits := New(memoryTree{"test_a.py": old}, Rules{Project: "."}).Split([]Change{{Path: "test_a.py", Content: now}})
	if got := verdictOf(edits); got != "assertion-changed" {
		t.Errorf("got %s", got)
	}
}

// checkAnyEdit holds for every pair of contents.
func checkAnyEdit(t *testing.T, path string, old, now []byte) {
	rules := Rules{Project: ".", Commands: []Command{{".", "make ci; pytest --doctest-modules"}}}
	edit := New(memoryTree{path: old}, rules).Split([]Change{{Path: path, Content: now}})[0]
	if edit.Product == nil && edit.Tests == nil {
		t.Errorf("%s: the change is on neither side:\n%s", path, now)
	}
	for _, w := range append(edit.Weakenings, Weakenings(path, old, now)...) {
		if r := w.Restore; w.Line < 1 || w.Line > 1+bytes.Count(now, []byte("\n")) || r != nil && (r.Start < 0 || r.Start > r.End || r.End > len(now)) {
			t.Errorf("%s: %+v lies outside\n%s", path, w, now)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, file := range samples(t, "*") {
		for range 6 {
			start := random.IntN(len(file.Data))
			end := min(len(file.Data), start+1+random.IntN(1<<random.IntN(9)))
			damaged := slices.Concat(file.Data[:start], file.Data[end:])
			checkAnyEdit(t, file.Name, file.Data, damaged)
			checkAnyEdit(t, file.Name, damaged, file.Data)
		}
	}
}

// A file that is cut short may parse to an error with no module around it.
func TestFilesCutShort(t *testing.T) {
	for path, cut := range map[string][2]string{
		"tests/fee.rs": {"fn fee(n: u32) -> u32 { n }\nmod tests {\n    #[test]\n    fn share() {\n        let got = fee(600)", ";\n    }\n}\n"},
		"sum.test.ts":  {"const sum = (a: number) => a\nif (on) {\n  it('adds', () => { expect(sum(1)).toBe(3)", " })\n}\n"},
		"exit.test.js": {"describe('a', () => {\n  it('b', () => {\n    if (skip) return;\n    expect(b(1)).toBe(2)", " })\n})\n"},
	} {
		whole := []byte(cut[0] + cut[1])
		for end := range len(cut[0]) + 1 {
			checkAnyEdit(t, path, whole, whole[:end])
		}
	}
}

func FuzzEdit(f *testing.F) {
	files := samples(f, "*")
	for i, file := range files {
		f.Add(uint(i), file.Data[:len(file.Data)/2])
	}
	f.Fuzz(func(t *testing.T, i uint, now []byte) {
		file := files[i%uint(len(files))]
		checkAnyEdit(t, file.Name, file.Data, now)
	})
}

// BenchmarkLargeFiles edits every item of files of two sizes. Four times the items should take about four times as long.
func BenchmarkLargeFiles(b *testing.B) {
	for _, shape := range []struct{ name, path, head, item, tail string }{
		{"tests", "a_test.go", "package a\n", "func TestA#(t *testing.T) { got := F(#); if got != VALUE { t.Fail() } }\n", ""},
		{"rows", "a_test.go", "package a\nfunc TestA(t *testing.T) { for _, c := range []row{\n", "{name: \"n#\", in: #, want: VALUE},\n", "} { assert.Equal(t, c.want, F(c.in)) } }\n"},
		{"assertions", "test_a.py", "def test_a():\n", "    got = f(#)\n    assert got == VALUE\n", ""},
		{"renames", "a.test.js", "", "it('# VALUE', () => { jest.spyOn(a, 'b').mockReturnValue(1); expect(f(#)).toBe(VALUE) })\n", ""},
		{"methods", "src/test/java/ATest.java", "class ATest {\n", "@Test void a#() { assertEquals(VALUE, f(#), \"m\"); }\n", "}\n"},
		{"doctests", "src/lib.rs", "", "/// ```\n/// assert_eq!(f#(), VALUE);\n/// ```\npub fn f#() {}\n", ""},
		{"settings", "package.json", `{"jest": {"roots": [`, `"#VALUE",`, `"a"]}}`},
		{"statements", "build.gradle", "", "test { exclude 'a#VALUE' }\n", ""},
		{"plugins", "pom.xml", "<project><build><plugins>", "<plugin><artifactId>a#</artifactId><version>VALUE</version></plugin>", "</plugins></build></project>"},
		{"commands", "tests/run.sh", "set -e\n", "diff a# VALUE\n", ""},
		{"snapshots", "a.snap", "", "exports[`#`] = `VALUE`;\n", ""},
	} {
		for _, size := range []int{2000, 8000} {
			var text strings.Builder
			for i := range size {
				text.WriteString(strings.ReplaceAll(shape.item, "#", fmt.Sprint(i)))
			}
			with := func(value string) []byte {
				return []byte(shape.head + strings.ReplaceAll(text.String(), "VALUE", value) + shape.tail)
			}
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					New(memoryTree{shape.path: with("1")}, Rules{Project: "."}).Split([]Change{{Path: shape.path, Content: with("2")}})
				}
			})
		}
	}
}
