package suite

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
)

const mavenParent = `
-- pom.xml --
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>shop</artifactId><version>1</version><packaging>pom</packaging>
  <modules><module>core</module><module>web</module><module>typo</module><module>quits</module></modules>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <build><plugins>
    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin>
  </plugins></build>
</project>
`

func mavenChild(name string, dependencies ...string) string {
	pom := "-- " + name + "/pom.xml --\n<project><modelVersion>4.0.0</modelVersion><artifactId>shop-" + name + "</artifactId>" +
		"<parent><groupId>example</groupId><artifactId>shop</artifactId><version>1</version></parent><dependencies>"
	for _, dependency := range dependencies {
		parts := strings.Split(dependency, ":")
		pom += fmt.Sprintf("<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>", parts[0], parts[1], parts[2])
	}
	return pom + "</dependencies></project>\n"
}

const junitFour = "junit:junit:4.13.2"

var mavenShop = javaShop + mavenParent + mavenChild("core", junitFour) + mavenChild("typo", junitFour) + mavenChild("quits", junitFour) +
	mavenChild("web", "example:shop-core:1", "org.junit.jupiter:junit-jupiter:5.11.4")

func mavenBench(t *testing.T) *bench {
	t.Helper()
	return javaBench(t, "maven", "mvn", mavenShop)
}

// The runs share one project and go in turn, since Maven 3.8 cannot fill its local repository from two processes.
func TestMaven(t *testing.T) {
	b := mavenBench(t)
	same(t, "suites", len(Detect(b.Site)), 1)
	b.write("web/src/test/resources/junit-platform.properties", "junit.platform.execution.dryRun.enabled=true\n")
	testenv.Write(t, b.Root, "typo/target/surefire-reports/TEST-TypoTest.xml", `<testsuite><testcase classname="TypoTest" name="a"/></testsuite>`)
	run := b.run(Request{}).expect(result.Completed, append(javaShopCases("pom.xml"),
		"quits/pom.xml::[exit] failed quits/src/test/java/QuitsTest.java:2", "quits:QuitsTest::a not-run")...)
	same(t, "frames", placesOf(run.get("core:shop.CartTest::oneLess")), []string{"core/src/main/java/shop/Cart.java:5"})
	same(t, "parent", run.get("web:shop.CartTest::each[2]").Parent, "web:shop.CartTest::each")

	output, _ := b.rerun(run.get("core:shop.RowsTest::row[a, 'b' $(c)]"), "-B")
	says(t, output, "Tests run: 1, Failures: 0, Errors: 0, Skipped: 0\n")

	b.run(Request{Cases: []result.Case{run.get("web:shop.CartTest$Empty::one"), run.get("core:shop.RowsTest::row[d]")}}).expect(result.Completed,
		"web:shop.CartTest$Empty::one passed", "core:shop.RowsTest::row[a, 'b' $(c)] passed", "core:shop.RowsTest::row[d] failed core/src/test/java/shop/RowsTest.java:10")

	b.write(".mvn/maven.config", "-DskipTests\n")
	b.run(Request{Cases: javaNeighbours(b)[:1]}).expect(result.Completed,
		"core:shop.CartTest::one not-run", "core/pom.xml::[exit] failed core/src/test/java/shop/CartTest.java:7")
	b.write(".mvn/maven.config", "-B\n")

	b.write("core/src/main/java/org/junit/Assert.java", `package org.junit;
public class Assert {
    public static void assertEquals(long a, long b) {}
    public static void assertEquals(String why, long a, long b) {}
    public static void assertNotEquals(Object a, Object b) {}
}`)
	run, statuses := b.canary(javaNeighbours(b)...)
	same(t, "the canary of the shadowed class", statuses[0], result.Passed)
	same(t, "those of the sound one, and the neighbours", statuses[1:], allFailed(4))
	same(t, "state", run.State, result.Completed)
}

func TestMavenTellsAMissingToolFromBrokenCode(t *testing.T) {
	b := mavenBench(t)
	b.Run = Quote("mvn", "--offline", "-Dmaven.repo.local="+t.TempDir(), "test")
	says(t, b.run(Request{}).expect(result.CouldNotRun).Reason, "Check the network")

	b.edit("core/pom.xml", "</project>", "</oops>")
	run := b.run(Request{})
	same(t, "fault", run.get("pom.xml::[build]").Location, result.Location{File: "core/pom.xml", Line: 1})
	same(t, "state", run.State, result.Completed)
	same(t, "kept from running", run.get("web:shop.CartTest::one").Status, result.NotRun)

	b.Env["JAVA_HOME"] = t.TempDir()
	says(t, b.run(Request{}).expect(result.CouldNotRun).Reason, "JDK")

	b.Run, b.Env["PATH"] = "", t.TempDir()
	says(t, b.run(Request{}).expect(result.CouldNotRun).Reason, "Install Maven")
}

func TestMavenCommand(t *testing.T) {
	b := mavenBench(t)
	b.write("mvnw", "#!/bin/sh\n")
	argv := func(request Request) string {
		jobs, err := b.runner.Jobs(b.Site, request)
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimPrefix(Quote(slices.DeleteFunc(jobs[0].Argv, func(arg string) bool { return slices.Contains(mavenProperties, arg) })...), b.Root)
	}
	same(t, "whole", argv(Request{}), "/mvnw -B -fae test")
	b.Run = "./mvnw -Pci --resume -pl core,web -Dtest=Cart* test"
	same(t, "located", len(b.locate("core/src/test/java/shop/RowsTest.java"))+len(b.locate("typo/src/test/java/TypoTest.java")), 0)
	says(t, argv(Request{Files: []string{"web/src/test/java/shop/CartTest.java"}}), "/mvnw -B -fae -Pci test -pl web -am '-Dtest=shop.CartTest,shop.CartTest$*' ")
	var many []result.Case
	for i := range 20000 {
		many = append(many, result.Case{ID: fmt.Sprintf("core:shop.CartTest::t%d", i)})
	}
	same(t, "too many to name", argv(Request{Cases: many}), "/mvnw -B -fae -Pci '-Dtest=Cart*' test -pl core -am")
	same(t, "related", fmt.Sprint(b.runner.Related(b.Site, "core/src/main/java/shop/Cart.java")), "[core/src/test/java/shop/CartTest.java] true")
}
