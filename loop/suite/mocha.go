package suite

import (
	"path"
	"slices"
	"strings"
)

func init() {
	register(jsRunner{
		name: "mocha",
		switches: `-[AbcCipSw]|--(no|trace|enable|expose|experimental)-.*|--(allow-uncaught|async-only|bail|check-leaks|colors?|delay|diff|exit|fail-zero|forbid-only|` +
			`forbid-pending|full-trace|inline-diffs|invert|parallel|recursive|sort|watch)`,
		runOnly:  `-[fgiw]|--(watch.*|f?grep|invert|spec)`,
		nameFlag: "--grep",
		configs:  []string{".mocharc"},
		collects: mochaCollects,
	})
}

func mochaCollects(s *jsSuite) func(string) bool {
	config := s.config()
	specs := slices.Concat(s.call.paths, s.call.values("--spec"), config.values("spec"))
	ignored := slices.Concat(s.call.values("--ignore", "--exclude"), config.values("ignore"), config.values("exclude"))
	recursive := slices.Contains(s.call.args, "--recursive") || config.has("recursive")
	extensions := strings.Join(slices.Concat(s.call.values("--extension"), config.values("extension")), ",")
	if len(specs) == 0 {
		specs = []string{"test"}
	}
	if extensions == "" {
		extensions = "js,cjs,mjs"
	}
	return func(local string) bool {
		known := slices.ContainsFunc(strings.Split(extensions, ","), func(extension string) bool { return strings.HasSuffix(local, extension) })
		return !jsGlobs(ignored, local) && slices.ContainsFunc(specs, func(spec string) bool {
			spec = path.Clean(spec)
			return jsGlob(spec, local) || known && (path.Dir(local) == spec || recursive && withinFolder(spec, local) || local == spec+path.Ext(local))
		})
	}
}
