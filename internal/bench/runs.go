package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// slowSuite is a Go module with 100 tests of 0.1 s each. So many of them fail.
func (b *bench) slowSuite(failing int) project {
	source := numbered(100, "\nfunc Part#(n int) int { return n + 1 }\n")
	return b.project(map[string]string{
		"go.mod":  "module example.com/slow\n\ngo 1.22\n",
		"slow.go": "package slow\n" + strings.Replace(source, "n + 1", "n - 1", failing),
		"slow_test.go": "package slow\n\nimport (\n\t\"testing\"\n\t\"time\"\n)\n" +
			numbered(100, "\nfunc TestPart#(t *testing.T) {\n\ttime.Sleep(100 * time.Millisecond)\n\tif got := Part#(#); got != #+1 {\n\t\tt.Error(got)\n\t}\n}\n"),
	})
}

func (p project) seconds(code int, argv ...string) func() float64 {
	return func() float64 { return p.run(code, argv...).seconds }
}

var bareRunner = []string{"go", "test", "-count=1", "./..."}

func (b *bench) gate() {
	p := b.slowSuite(0)
	p.run(0, b.truegreen, "gate")
	ours, peer := inTurn(5, p.seconds(0, b.truegreen, "gate"), p.seconds(0, bareRunner...))
	row("A gate on a 10 s suite", "s", ours, peer, 1.03)
}

func (b *bench) fix() {
	const rounds, repairOne = 3, `awk '!done && sub(/n - 1/, "n + 1") { done = 1 } 1' slow.go >new && mv new slow.go`
	p := b.slowSuite(rounds)
	ours, peer := inTurn(1, p.seconds(0, b.truegreen, "fix", "--agent-cmd", repairOne), func() (total float64) {
		for round := 1; round <= rounds; round++ {
			total += p.run(1, bareRunner...).seconds
			p.run(0, "sh", "-c", repairOne)
			total += p.run(min(rounds-round, 1), bareRunner...).seconds
		}
		return total
	})
	row("A three-round fix on that suite, from cold workspaces", "s", ours, peer, .6)
}

// workspace times a whole `fix` that finds nothing to do. The peer's packages are local tarballs, so it waits for no network.
func (b *bench) workspace() {
	files := map[string]string{".gitignore": "node_modules\n", "truegreen.json": `{"layers": [{"name": "load", "checks": [{"run": "test -f node_modules/part-500/lib/99.js"}]}]}`}
	for i := 1; i <= 500; i++ {
		files[fmt.Sprintf("packs/part-%d.tgz", i)] = tarball(fmt.Sprintf("part-%d", i), 99)
	}
	files["package.json"] = `{"name": "big", "dependencies": {` + strings.TrimSuffix(numbered(500, `"part-#": "file:packs/part-#.tgz",`), ",") + "}}"
	p := b.project(files)
	quiet := []string{"--offline", "--no-audit", "--no-fund", "--cache", filepath.Join(b.scratch, "npm")}
	p.run(0, append([]string{"npm", "install"}, quiet...)...)
	p.commit()
	take := p.seconds(0, b.truegreen, "fix", "--agent-cmd", "true")
	take()
	ours, peer := inTurn(3, take, func() float64 {
		tree := project{b, must(os.MkdirTemp(b.scratch, "worktree-"))}
		return p.run(0, "git", "worktree", "add", "--detach", tree.dir).seconds + tree.run(0, append([]string{"npm", "ci"}, quiet...)...).seconds
	})
	row("A warm workspace, with 50,000 files in `node_modules`", "s", ours, peer, .1)
}

func tarball(name string, modules int) string {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	add := func(file, content string) {
		check(archive.WriteHeader(&tar.Header{Name: "package/" + file, Mode: 0o644, Size: int64(len(content))}))
		must(archive.Write([]byte(content)))
	}
	add("package.json", fmt.Sprintf(`{"name": %q, "version": "1.0.0"}`, name))
	for i := 1; i <= modules; i++ {
		add(fmt.Sprintf("lib/%d.js", i), numbered(40, fmt.Sprintf("exports.value# = '%s %d';\n", name, i)))
	}
	check(archive.Close())
	check(zipped.Close())
	return packed.String()
}

func (b *bench) flood() {
	p := b.project(map[string]string{
		"go.mod": "module example.com/loud\n\ngo 1.22\n",
		"loud_test.go": "package loud\n\nimport (\n\t\"os\"\n\t\"strings\"\n\t\"testing\"\n)\n\nfunc TestLoud(t *testing.T) {\n" +
			"\tlines := strings.Repeat(strings.Repeat(\"x\", 999)+\"\\n\", 1000)\n\tfor range 1000 {\n\t\tos.Stdout.WriteString(lines)\n\t}\n\tt.Fail()\n}\n",
	})
	alone("A gate's peak memory while a Go test prints 1 GB", fmt.Sprintf("%.0f MB", p.run(1, b.truegreen, "gate").megabytes), "150 MB")
}
