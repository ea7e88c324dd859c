package suite

import (
	"cmp"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// goSuite is a site with its modules and its `go test` command.
type goSuite struct {
	Site
	modules []goModule
	// wrapped is true for a command such as `make test`, whose flags and packages are unknown.
	wrapped                          bool
	program                          string
	env, flags, patterns, binaryArgs []string
	// defaults are the flags in GOFLAGS.
	defaults []string
}

type goModule struct {
	dir, path string
	// prefix keeps the ids of two modules with one path apart.
	prefix string
}

func newGoSuite(site Site) *goSuite {
	s := &goSuite{Site: site, program: "go", modules: goModules(site)}
	if site.Run != "" {
		line, ok := parseCommandLine(site.Run)
		s.wrapped = !ok || len(line.argv) < 2 || path.Base(line.argv[0]) != "go" || line.argv[1] != "test" || slices.Contains(line.argv, "-C")
		if !s.wrapped {
			s.program, s.env = line.argv[0], line.env
			s.readArguments(line.argv[2:])
		}
	}
	s.defaults = strings.Fields(s.setting("GOFLAGS"))
	if s.patterns == nil {
		s.choosePatterns()
	}
	return s
}

// goValueFlags take the next argument as their value.
var goValueFlags = strings.Fields(`asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count covermode
	coverpkg coverprofile cpu cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list
	memprofile memprofilerate mod modfile mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run
	shuffle skip tags timeout toolexec trace vet`)

var goSwitches = strings.Fields(`a artifacts asan benchmem buildvcs c cover failfast fullpath json linkshared modcacherw msan n race short trimpath v work x`)

func cutGoFlag(arg string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimPrefix(strings.TrimLeft(arg, "-"), "test."), "=")
}

func (s *goSuite) readArguments(args []string) {
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		name, _, hasValue := cutGoFlag(arg)
		switch {
		case !strings.HasPrefix(arg, "-"):
			s.patterns = append(s.patterns, arg)
		case name == "args":
			s.binaryArgs = append(s.binaryArgs, args...)
			args = args[len(args)-1:]
		case slices.Contains(goValueFlags, name) && !hasValue && len(args) > 1:
			s.flags, args = append(s.flags, arg+"="+args[1]), args[1:]
		case slices.Contains(goValueFlags, name) || slices.Contains(goSwitches, name):
			s.flags = append(s.flags, arg)
		default: // A flag of the tests' own ends the list of packages.
			s.binaryArgs = append(s.binaryArgs, arg)
			if !hasValue && len(args) > 1 && !strings.HasPrefix(args[1], "-") {
				s.binaryArgs, args = append(s.binaryArgs, args[1]), args[1:]
			}
		}
	}
	if s.patterns == nil {
		s.patterns = []string{"."}
	}
}

// choosePatterns runs a module's packages, or at the top of a workspace that is no module, those of its members.
func (s *goSuite) choosePatterns() {
	s.patterns = []string{"./..."}
	dir := s.Dir
	for !s.has(path.Join(dir, "go.work")) && dir != "." {
		dir = path.Dir(dir)
	}
	work, err := modfile.ParseWork("go.work", s.read(path.Join(dir, "go.work")), nil)
	if err != nil || len(work.Use) == 0 || s.variable("GOWORK") != "" {
		return
	}
	var members []string
	for _, use := range work.Use {
		members = append(members, s.packageArg(path.Join(dir, use.Path))+"/...")
	}
	switch own := s.moduleOf(s.Dir); {
	case own.path == "":
		s.patterns = members
	case !slices.Contains(members, s.packageArg(own.dir)+"/..."):
		s.env = append(s.env, "GOWORK=off") // Go refuses to work in a module that the workspace leaves out.
	}
}

// setting reads a variable as the go command does: from the environment, else from what `go env -w` saved.
func (s *goSuite) setting(name string) string {
	if value := s.variable(name, s.env...); value != "" {
		return value
	}
	config, _ := os.UserConfigDir()
	saved, _ := os.ReadFile(cmp.Or(s.variable("GOENV", s.env...), filepath.Join(config, "go", "env")))
	for line := range strings.Lines(string(saved)) {
		if value, ok := strings.CutPrefix(line, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// flag returns the value of a flag of `go test`, or "true" for a switch.
func (s *goSuite) flag(name string) string {
	for _, arg := range slices.Backward(slices.Concat(s.defaults, s.flags)) {
		key, value, hasValue := cutGoFlag(arg)
		if key == name && hasValue {
			return value
		} else if key == name {
			return "true"
		}
	}
	return ""
}

// flagsNamed picks some of the command's own flags.
func (s *goSuite) flagsNamed(names []string) (flags []string) {
	for _, flag := range s.flags {
		if name, _, _ := cutGoFlag(flag); slices.Contains(names, name) {
			flags = append(flags, flag)
		}
	}
	return flags
}

func (s *goSuite) buildContext() build.Context {
	context := build.Default
	context.GOOS, context.GOARCH = cmp.Or(s.setting("GOOS"), context.GOOS), cmp.Or(s.setting("GOARCH"), context.GOARCH)
	context.CgoEnabled = s.setting("CGO_ENABLED") != "0"
	context.BuildTags = strings.Fields(strings.ReplaceAll(s.flag("tags"), ",", " "))
	for _, mode := range []string{"race", "msan", "asan"} {
		if s.flag(mode) == "true" {
			context.BuildTags = append(context.BuildTags, mode)
		}
	}
	return context
}

func goModules(site Site) []goModule {
	var modules []goModule
	uses := map[string]int{}
	for _, file := range site.named("go.mod") {
		name := modfile.ModulePath(withoutBOM(site.read(file)))
		modules = append(modules, goModule{dir: path.Dir(file), path: cmp.Or(name, path.Dir(file))})
		uses[name]++
	}
	for i, module := range modules {
		if uses[module.path] > 1 && module.dir != "." {
			modules[i].prefix = module.dir + ":"
		}
	}
	// The project may be one folder of a larger module.
	for dir, below := site.Root, ""; !site.has("go.mod") && dir != filepath.Dir(dir); dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		if source, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			return append(modules, goModule{dir: ".", path: path.Join(modfile.ModulePath(source), below)})
		}
	}
	return modules
}

// moduleOf returns the innermost module around a folder.
func (s *goSuite) moduleOf(dir string) goModule {
	var found goModule
	for _, module := range s.modules {
		if withinFolder(module.dir, dir) && (found.dir == "" || withinFolder(found.dir, module.dir)) {
			found = module
		}
	}
	return found
}

func (s *goSuite) importPath(dir string) string {
	module := s.moduleOf(dir)
	below, _ := filepath.Rel(cmp.Or(module.dir, "."), dir)
	return path.Join(module.path, filepath.ToSlash(below))
}

func (s *goSuite) unitOf(dir string) string { return s.moduleOf(dir).prefix + s.importPath(dir) }

// suiteUnit is the unit of a fault that lies in no one package.
func (s *goSuite) suiteUnit() string { return s.unitOf(s.Dir) + "/..." }

// dirOf finds the folder of a unit, or of an import path as this suite's go command prints it.
func (s *goSuite) dirOf(unit string) (string, bool) {
	for _, module := range append([]goModule{s.moduleOf(s.Dir)}, s.modules...) {
		name := strings.TrimPrefix(unit, module.prefix)
		if rest, ok := strings.CutPrefix(name+"/", module.path+"/"); ok && module.dir != "" {
			if dir := path.Join(module.dir, rest); s.moduleOf(dir) == module && len(s.under(dir)) > 0 {
				return dir, true
			}
		}
	}
	return "", false
}

// packageArg names a folder on the command line.
func (s *goSuite) packageArg(dir string) string {
	relative, _ := filepath.Rel(s.Dir, dir)
	if relative == "." || relative == ".." || strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + filepath.ToSlash(relative)
}

// holdsPackage reports whether the suite's patterns take in a folder.
func (s *goSuite) holdsPackage(dir string) bool {
	return slices.ContainsFunc(s.patterns, func(pattern string) bool {
		base, wild := strings.CutSuffix(pattern, "/...")
		top, ok := s.in(base), true
		if !build.IsLocalImport(base) {
			top, ok = s.dirOf(base)
		}
		if !ok { // Such as "all" or "work".
			top, wild = s.Dir, true
		}
		if !wild || top == dir {
			return top == dir
		}
		below := strings.Split(strings.TrimPrefix(dir, top+"/"), "/")
		return withinFolder(top, dir) && (s.wrapped || s.moduleOf(dir) == s.moduleOf(top)) && !slices.ContainsFunc(below, goIgnores)
	})
}

func goIgnores(name string) bool {
	return name == "testdata" || name == "vendor" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

func (s *goSuite) isTestFile(file string) bool {
	return strings.HasSuffix(file, "_test.go") && !goIgnores(path.Base(file)) && s.holdsPackage(path.Dir(file))
}

func (s *goSuite) testFiles(dir string) []string {
	var files []string
	for _, file := range s.under(dir) {
		if strings.HasSuffix(file, "_test.go") && path.Dir(file) == dir {
			files = append(files, file)
		}
	}
	return files
}
