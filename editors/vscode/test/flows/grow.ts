import assert from "node:assert/strict";
import type { Shop } from "../shop";
import type { Workbench } from "../workbench";

// It has few mutants, each of which costs a build. Nothing pins its bound.
const scale = "package shop\n\nfunc Heavy(weight, limit int) bool {\n\treturn weight > limit\n}\n";

function testFile(name: string, failsIf: string): string {
  return `package shop\n\nimport "testing"\n\nfunc ${name}(t *testing.T) {\n\tif ${failsIf} {\n\t\tt.Fail()\n\t}\n}\n`;
}

export async function growTests(code: Workbench, shop: Shop): Promise<void> {
  shop.write("price.go", shop.read("price.go").replace("> 50", ">= 50"));
  shop.write("scale.go", scale);
  shop.write("scale_test.go", testFile("TestHeavy", "!Heavy(9, 5) || Heavy(1, 5)"));
  shop.useAgent(`cat >bound_test.go <<'END'\n${testFile("TestBound", "Heavy(5, 5)")}END\n`);
  await code.open("scale.go");
  await code.command("Truegreen: Grow Tests for This File");
  await code.status("git-pull-request", "verified new tests available");
  await code.loop(/TestBound.*>=/).waitFor();

  await code.pressOn(code.loop("grow scale.go"), "Review the Change");
  await code.tab("Verified new tests: bound_test.go").waitFor();
  await code.button("Apply").waitFor();
  await code.picture("grown");
  await code.press("Control+;", "Control+y");
  await code.find(".tab.active.dirty", "bound_test.go").waitFor();
  await code.command("File: Save All Files");
  await code.status("pass", "5 passed");
  assert.match(shop.read("bound_test.go"), /TestBound/);
}
