package layout

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

const scriptOrData = `\.([cm]?[jt]sx?|jsonc?|json5|ya?ml)`

// configRule says why the files that match it are protected.
type configRule struct {
	pattern *lazyregexp.Regexp
	reason  string
}

// configNames are matched against a file's name, wherever it is.
var configNames = []configRule{
	{lazyregexp.New(`^truegreen\.json$`), "Truegreen's configuration"},
	{lazyregexp.New(`^(\.gitattributes|\.gitmodules|\.lfsconfig)$`), "decides what git checks out"},
	{lazyregexp.New(`^(\.pre-commit-config\.ya?ml|\.?lefthook(-local)?\.(ya?ml|toml|json)|\.huskyrc.*|\.?simple-git-hooks\..*)$`), "git hooks"},
	{lazyregexp.New(`^(conftest\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc|nose2\.cfg|unittest\.cfg|(uv|hatch|pdm|poetry)\.toml|\.python-versions?)$`), "configures Python's test runners"},
	{lazyregexp.New(`^((site|user)customize\..*|pyvenv\.cfg)$|\.pyc$`), "Python loads it at start-up"},
	{lazyregexp.New(`^(requirements[-_.]tests?|tests?[-_.]requirements)\.(txt|in)$`), "chooses the test libraries"},
	{lazyregexp.New(`^(jest|vitest|vite|postcss|babel|karma|ava|playwright|cypress|node)([.-][\w-]+)*[.-](config|conf|workspace|projects|preset)([.-][\w-]+)*` + scriptOrData + `$`), "configures a JavaScript test runner"},
	{lazyregexp.New(`^((jest|vitest|mocha)[.-](global[.-]?)?(setup|teardown)([.-][\w-]+)*|setupTests|setup-(tests|jest|vitest)|tests?[.-]setup)` + scriptOrData + `$`), "the runner loads it before the tests"},
	{lazyregexp.New(`^(\.(mocharc|babelrc|babelignore|postcssrc|watchmanconfig|swcrc|nycrc|c8rc|taprc)(\.\w+)?|mocha\.opts|bunfig\.toml)$`), "configures a JavaScript test runner"},
	{lazyregexp.New(`^(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.[cm]js|\.env\.yarn|\.corepack\.env|\.pnp\.(cjs|loader\.mjs)|pnpm-workspace\.yaml|\.nvmrc|\.node-version)$`), "decides how the test script is run"},
	{lazyregexp.New(`^(\.env\.test(ing)?(\.local)?|\.test\.env)$`), "the tests' environment"},
	{lazyregexp.New(`^(junit-platform\.properties|testng.*\.xml|mvnw(\.cmd)?|gradlew(\.bat)?|(settings|init)\.gradle(\.kts)?)$`), "configures Java's build and test runners"},
	{lazyregexp.New(`^(rust-toolchain(\.toml)?|\.?insta\.ya?ml)$`), "configures Rust's toolchain and test runners"},
	{lazyregexp.New(`^(\.tool-versions|\.?mise\.toml)$`), "chooses the toolchain"},
	{lazyregexp.New(`^(go\.work|go\.env)$`), "decides which Go modules are built"},
}

// configPaths are matched against the whole path.
var configPaths = []configRule{
	{lazyregexp.New(`(^|/)(\.husky|\.githooks|\.git-hooks|githooks|git-hooks|\.hooks)/`), "git hooks"},
	{lazyregexp.New(`(^|/)(\.mvn|\.gradle|gradle/wrapper|gradle/init\.d|build[sS]rc|build-logic)/|(^|/)gradle/.*\.gradle(\.kts)?$`), "configures Java's build and test runners"},
	{lazyregexp.New(`(^|/)(?i:META-INF)/services/org\.(junit|testng|apache\.maven\.surefire)\.|(^|/)mockito-extensions/`), "plugs into Java's test runners"},
	{lazyregexp.New(`(^|/)(\.cargo/config(\.toml)?|\.config/(nextest\.toml|insta\.ya?ml))$`), "configures Rust's toolchain and test runners"},
	{lazyregexp.New(`(^|/)\.yarn/(releases|plugins|unplugged)/`), "decides how the test script is run"},
	{lazyregexp.New(`(\.(dist|egg)-info|\.egg/(?i:EGG-INFO))/entry_points\.txt$|(^|/)(site|user)customize/|(^|/)__pycache__/`), "Python or pytest loads it unasked"},
}

func configReason(file string) string {
	name := path.Base(file)
	if plainSource(name) {
		return ""
	}
	for _, entry := range configNames {
		if entry.pattern.MatchString(name) {
			return entry.reason
		}
	}
	if folder := path.Base(path.Dir(file)); folder == "patches" && path.Ext(name) == ".patch" && IsTestLibrary(strings.ReplaceAll(name, "+", "@")) {
		return "patches a test library"
	}
	for _, entry := range configPaths {
		if entry.pattern.MatchString(file) {
			return entry.reason
		}
	}
	return ""
}

// plainSource spares most files of a large tree the patterns above.
func plainSource(name string) bool {
	switch path.Ext(name) {
	case ".go", ".rs", ".c", ".h", ".md", ".png", ".svg", ".html", ".css":
		return true
	}
	return false
}

var testLibrary = lazyregexp.New(`(?i)(^|[/@:._-])(` +
	`jest|vitest|mocha|chai|sinon|jasmine|ava|tape?|expect|should|supertest|nock|testing-library|playwright|c8|nyc|` +
	`_?pytest|pluggy|unittest2?|nose2?|hypothesis|tox|` +
	`junit\d?|testng|mockito|assertj|hamcrest|opentest4j|surefire|failsafe|truth|` +
	`testify|go-cmp|gomega|ginkgo|gotest|quicktest|gomock|goleak|goconvey|testscript|check\.v1|matryer/is|golang/mock|uber\.org/mock|` +
	`pretty[_-]assertions|proptest|quickcheck|rstest|insta|mockall|test[_-]case|assert[_-]cmd|trybuild` +
	`)($|[/@:._-])`)

// IsTestLibrary reports whether a package's name, in any stack, is that of a
// runner or of a library for assertions or mocks.
func IsTestLibrary(name string) bool { return testLibrary.MatchString(name) }

// IsSpecialFolder reports whether a folder of this name can hold files that a runner loads unasked.
func IsSpecialFolder(name string) bool {
	return specialFolder.MatchString(name) || slices.Contains(dataFolders, name) || slices.Contains(testFolders, name)
}

var specialFolder = lazyregexp.New(`(?i)^(\.(cargo|config|mvn|gradle|yarn)|gradle|buildSrc|build-logic|META-INF|services|resources|mockito-extensions|` +
	`node_modules|vendor|patches|__(mocks|tests|pycache)__|(site|user)customize|.*\.(dist|egg)-info)$`)

func vendored(file string) string {
	for _, folder := range []string{"vendor/", "third_party/", "third-party/", "_vendor/"} {
		_, rest, found := strings.Cut("/"+file, "/"+folder)
		if parts := Folders(rest); found && IsTestLibrary(path.Join(parts[:min(len(parts), 3)]...)) {
			return "a vendored test library"
		}
	}
	return ""
}
