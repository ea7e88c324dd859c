package loop

import (
	"strings"

	"truegreen/loop/internal/secret"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// withFault makes sure that a check which stopped early has a failed case to show for it.
func withFault(measured result.Check, check layers.Check) result.Check {
	switch {
	case measured.State == result.Completed || measured.State == result.CouldNotRun:
	case check.Plain() && len(measured.Cases) == 1:
		c := &measured.Cases[0]
		c.Status, c.Excerpt = result.Failed, strings.TrimSpace(measured.Reason+"\n"+c.Excerpt)
	default:
		measured.Cases = append(measured.Cases, result.Case{
			ID: check.Name + "::[run]", Name: "the run of " + check.Name, Status: result.Failed, Fault: true,
			Excerpt: measured.Reason, Rerun: suite.Quote("truegreen", "gate", check.Layer),
		})
	}
	return measured
}

// tidy makes a check's text fit to be shown anywhere, with no trace of the folder that it ran in.
func tidy(measured result.Check, check layers.Check, root string) result.Check {
	clean := func(text string) string { return secret.Clean(strings.ReplaceAll(text, root+"/", "")) }
	measured.Reason, measured.Command = clean(measured.Reason), secret.Clean(measured.Command)
	for i := range check.Adopt(measured.Cases) {
		c := &measured.Cases[i]
		c.Name, c.Excerpt = clean(c.Name), clean(c.Excerpt)
		if c.Status == result.Passed {
			c.Excerpt = ""
		}
		if check.Plays() || len(check.Needs) > 0 { // Only Truegreen can play a scenario, or start the services.
			c.Rerun = suite.Quote("truegreen", "gate", check.Layer)
			if !c.Fault {
				c.Rerun += " --case " + suite.Quote(c.ID)
			}
		} else if len(check.Env) > 0 && c.Rerun != "" {
			c.Rerun = "(export " + secret.Mask(suite.Quote(entries(check.Env)...)) + "; " + c.Rerun + ")"
		}
		for j := range c.Frames {
			c.Frames[j].Label = clean(c.Frames[j].Label)
		}
	}
	return measured
}
