package suite

import (
	"testing"

	"truegreen/loop/result"
)

const gradleShop = javaShop + `
-- settings.gradle --
include 'core', 'web', 'typo', 'quits'
-- gradle.properties --
org.gradle.caching=true
org.gradle.configuration-cache=true
-- build.gradle --
subprojects {
    apply plugin: 'java'
    repositories { mavenCentral() }
    dependencies { testImplementation 'junit:junit:4.13.2' }
    test.failFast = true
}
-- web/build.gradle --
dependencies {
    implementation project(':core')
    testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }
`

// gradleRetries is a further project, which retries its failures and asks for a dry run.
const gradleRetries = `
-- shaky/build.gradle --
buildscript {
    repositories { mavenCentral() }
    dependencies { classpath 'org.gradle:test-retry-gradle-plugin:1.6.2' }
}
apply plugin: 'org.gradle.test-retry'
test { retry.maxRetries = 1; dryRun = true }
-- shaky/src/test/java/ShakyTest.java --
public class ShakyTest {
    @org.junit.Test public void once() throws Exception { assert !new java.io.File("build/tried").createNewFile(); }
}
-- shaky/src/test/java/TwinsTest.java --
import org.junit.runners.Parameterized;

@org.junit.runner.RunWith(Parameterized.class)
public class TwinsTest {
    @Parameterized.Parameters(name = "same") public static Object[] rows() { return new Object[] {false, true}; }
    @Parameterized.Parameter public boolean good;
    @org.junit.Test public void row() { assert good; }
}
`

func TestGradle(t *testing.T) {
	b := javaBench(t, "gradle", "gradle", gradleShop+gradleRetries)
	b.edit("settings.gradle", "'quits'", "'quits', 'shaky'")
	b.write("gradlew", "#!/bin/sh\nexec gradle \"$@\"\n")
	same(t, "suites", len(Detect(b.Site)), 1)
	run := b.run(Request{})
	// The JVM may end before Gradle hears that its test has started.
	const quits = "quits/src/test/java/QuitsTest.java:2"
	lost := map[result.Status]string{result.Failed: "failed " + quits, result.NotRun: "not-run"}[run.get("quits:QuitsTest::a").Status]
	run.expect(result.Completed, append(javaShopCases("build.gradle"), "quits/build.gradle::[exit] failed "+quits, "quits:QuitsTest::a "+lost,
		"shaky:ShakyTest::once flaky", "shaky:TwinsTest::row[same] failed shaky/src/test/java/TwinsTest.java:7", "shaky:TwinsTest::row[same]#2 passed")...)
	same(t, "frames", placesOf(run.get("core:shop.CartTest::oneLess")), []string{"core/src/main/java/shop/Cart.java:5"})

	row := run.get("core:shop.RowsTest::row[a, 'b' $(c)]")
	b.Run = "true && " + row.Rerun
	b.run(Request{}).expect(result.Completed, row.ID+" passed")

	b.Run = ""
	run, statuses := b.canary(append(javaNeighbours(b), row)...)
	same(t, "four added, and three neighbours", statuses, allFailed(7))
	// Gradle's filter also takes in a nested class's method of the same name.
	same(t, "what else ran", result.IDs(result.Filter(run.Cases, func(c result.Case) bool { return c.Status != result.Failed })),
		[]string{"web:shop.CartTest$Empty::one"})
}

// The report has the entries that Gradle 9.2 wrote under the test-retry plugin, without mergeReruns.
func TestGradleBehindAWrapperTellsRetriesFromTwins(t *testing.T) {
	t.Parallel()
	b := newBench(t, Named("gradle"), `
-- build.gradle --
-- src/test/java/ATest.java --
class ATest {
    @Test void shaky() {}
    @Test void broken() {}
    @Test @DisplayName("twin") void bad() {}
    @Test @DisplayName("twin") void twin() {}
    @ParameterizedTest(name = "{displayName}") void each(int n) {}
}
-- report --
<testsuite name="ATest">
  <testcase name="twin" classname="ATest"><failure/></testcase> <testcase name="twin" classname="ATest"/>
  <testcase name="each(int)" classname="ATest"><failure/></testcase> <testcase name="each(int)" classname="ATest"/>
  <testcase name="shaky()" classname="ATest"><failure/></testcase> <testcase name="broken()" classname="ATest"><failure/></testcase>
  <testcase name="shaky()" classname="ATest"/> <testcase name="broken()" classname="ATest"><failure/></testcase>
</testsuite>
`)
	const file = "src/test/java/ATest.java"
	cases := []string{
		"ATest::shaky flaky", "ATest::broken failed " + file + ":3", "ATest::twin failed " + file + ":5", "ATest::twin#2 passed",
		"ATest::each failed " + file + ":6", "ATest::each#2 passed",
	}
	b.Run = "cp report TEST-1.xml; echo '> Task :test'; echo '> Task :test UP-TO-DATE'"
	b.run(Request{}).expect(result.Completed, cases...)
	b.Run = "cp report TEST-2.xml; echo '> Task :web:test UP-TO-DATE'"
	says(t, b.run(Request{}).expect(result.Incomplete, cases...).Reason, ":web:test kept the results of an earlier run")
}
