package loop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/internal/mutants"
	"truegreen/loop/internal/play"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
	"truegreen/scenarios/jsondoc"
)

// scenarioChecks lists the checks whose scenarios may be candidates. A loop takes only those that it can play.
func (s *survey) scenarioChecks() []layers.Check {
	checks := slices.Clone(s.layer.Checks)
	if s.start.Kind == journal.Survey {
		checks = append(checks, s.plan.omitted...)
	}
	return slices.DeleteFunc(checks, func(check layers.Check) bool { return !check.Plays() })
}

// rehearsed is what one scenario makes of a wrong reply in one turn.
type rehearsed struct {
	play.Rehearsal
	scenario result.Case
}

// rehearse gives the picked scenarios of a checkout each wrong reply, in each of their turns.
func (s *survey) rehearse(ctx context.Context, at place, picks func(result.Case) bool) (all []rehearsed) {
	for _, check := range s.scenarioChecks() {
		cases, _ := pickScenarios(at.Checkout, check, suite.Request{})
		for _, c := range check.Adopt(cases) {
			for i := 0; i < len(s.wrongs) && c.Status != result.Skipped && picks(c); i++ {
				for _, rehearsal := range play.RehearseTurns(ctx, s.emptyStage(at, check), c.Declared.File, s.wrongs[i]) {
					all = append(all, rehearsed{rehearsal, c})
				}
			}
		}
	}
	return all
}

// emptyStage has no service and no model behind it.
func (s *survey) emptyStage(at place, check layers.Check) play.Stage {
	target := s.config.Targets[check.Target]
	return play.Stage{Root: at.Root, Dir: filepath.Join(at.Root, check.Dir), Target: target, Vocabulary: s.config.ScenarioOptions(), Judge: s.config.JudgeFor(target)}
}

// rejectsRewording is false for a scenario that rejects the stock error message only by its very words.
func (s *survey) rejectsRewording(ctx context.Context, at place, one rehearsed) bool {
	reworded, ok := one.Wrong.Reworded()
	return !ok || play.Rehearse(ctx, s.emptyStage(at, s.check(one.scenario.Check)), one.scenario.Declared.File, reworded).Verdict == play.Rejected
}

// findWrongReplies lists each turn of a scenario that a wrong reply passes.
func (s *survey) findWrongReplies(ctx context.Context) error {
	if len(s.scenarioChecks()) == 0 {
		return nil
	}
	at, err := s.workplace.checkOut(ctx, s.base)
	if err != nil {
		return err
	}
	var order []string
	passing := map[string][]rehearsed{}
	for _, one := range s.rehearse(ctx, at, s.inScope) {
		if id := turnID(one); one.Verdict == play.Accepted {
			if passing[id] == nil {
				order = append(order, id)
			}
			passing[id] = append(passing[id], one)
		}
	}
	for _, id := range order {
		first, found := passing[id][0], &gap{}
		var names []string
		for _, one := range passing[id] {
			found.wrongs, names = append(found.wrongs, one.Wrong), append(names, one.Wrong.Name)
		}
		file := first.scenario.Declared.File
		found.Gap = result.Gap{
			ID: id, Kind: result.WrongReply, Location: result.Location{File: file, Line: max(first.Line, 1)}, Span: first.Span, Case: first.scenario.ID,
			Message:  "this scenario passes with " + either(slices.Compact(names)),
			Evidence: fmt.Sprintf("with %s as the reply to %s, no step fails", jsondoc.Show(first.Reply), jsondoc.Show(first.Wrong.Turn.Asked)),
			Weight:   s.heat.ofFile(s.FromTop(file)) * (1 + float64(len(names))/4),
		}
		s.add(found)
	}
	return ctx.Err()
}

func turnID(one rehearsed) string {
	return mutants.ID(result.WrongReply, one.scenario.ID, one.Wrong.Turn)
}

// either joins words as "a, b or c".
func either(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}

// recordReplies takes the replies of failed scenarios as more wrong ones.
func (s *survey) recordReplies(gate result.Gate) {
	for _, c := range gate.Red() {
		transcript, _ := os.ReadFile(c.Transcript) // Only scenarios have one, and old ones are pruned.
		wrong, ok := play.Recorded(transcript)
		if ok && len(s.wrongs) < len(play.StockWrongs())+maxRecordedReps && !slices.Contains(s.wrongs, wrong) {
			s.wrongs = append(s.wrongs, wrong)
		}
	}
}
