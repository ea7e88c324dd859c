package config

import (
	"slices"
	"testing"

	"truegreen/scenarios/jsondoc"
	"truegreen/scenarios/jsondoc/jsondoctest"
)

const page = "../../docs/configuration.md"

var codes = []jsondoc.Code{
	{Name: codeBadName, Doc: "A name does not fit in a branch name, or cannot name a variable."},
	{Name: codeBadPath, Doc: "A path is absolute, leaves the project or has backslashes."},
	{Name: codeBadGlob, Doc: "A glob is malformed."},
	{Name: codeBadSchedule, Doc: "A schedule is not a cron line."},
	{Name: codeBadURL, Doc: "An address is not an HTTP URL."},
	{Name: codeBadCommand, Doc: "A command or a variable holds a zero byte."},
	{Name: codeDuplicateName, Doc: "Two layers, or two checks of one layer, have the same name."},
	{Name: codeUnknownName, Doc: "A service, target or layer is referred to and not defined."},
	{Name: codeNothingToRun, Doc: "A check, or the agent, does not say what to run."},
	{Name: codeClashingKeys, Doc: "Two keys cannot stand together."},
}

func TestDocsAreCurrent(t *testing.T) {
	var r jsondoctest.Reference
	r.Linef("## Keys")
	r.Keys(fileShape().Fields)
	r.Objects()
	r.Linef("## Codes")
	r.Codes(slices.Concat(jsondoc.Codes(), codes))
	r.ExpectCurrent(t, page)
}

func TestDocsExamplesAreValid(t *testing.T) {
	for _, text := range jsondoctest.Examples(t, page) {
		jsondoctest.Expect(t, text, Validate)
	}
}

func TestDocsListEveryCode(t *testing.T) {
	var marked []string
	for _, file := range cases(t) {
		marked = append(marked, string(file.Data))
	}
	jsondoctest.ExpectCodes(t, codes, marked)
}

func TestEveryKeyHasOneLineOfDocsAndAValidDefault(t *testing.T) {
	jsondoctest.ExpectDescribed(t, fileShape())
}
