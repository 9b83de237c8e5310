package validate

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

// checkFor finds what one harness would not get, or would not load.
func checkFor(adapter harness.Adapter, p *content.Playbook) (findings []harness.Finding) {
	for _, part := range claim.Parts() {
		if adapter.Takes(part) {
			findings = append(findings, tryPart(adapter, p, part)...)
		}
	}
	for _, name := range content.Names(p.Hooks) {
		hook := p.Hooks[name]
		lacksEvent := adapter.Events != nil && !slices.Contains(adapter.Events, hook.Event)
		if lacksEvent && slices.Contains(hook.Harnesses, adapter.Name) {
			failure := fault.New("hook %s is meant for %s, which has no %s event", name, adapter.Title, hook.Event).
				Try("Take it out of harnesses, or use another event.")
			findings = append(findings, harness.Broken.Finding("hook", p.Blame(failure, "hooks", name, "harnesses")))
		}
	}
	if adapter.CheckRepo != nil {
		findings = append(findings, adapter.CheckRepo(p)...)
	}
	return findings
}

// tryPart runs one installer for an empty home, and sees what it leaves out.
func tryPart(adapter harness.Adapter, p *content.Playbook, part claim.Part) (findings []harness.Finding) {
	at := harness.Location{Scope: harness.ForUser(nowhere()), Dir: adapter.Dir(nowhere())}
	setup, err := harness.Gather(adapter, at, &harness.Run{Playbook: p, Parts: []claim.Part{part}})
	if err != nil {
		return []harness.Finding{harness.Broken.Finding("compose", fault.From(err))}
	}
	// What a harness lacks of the other parts is a limit of that harness, which the repo's author cannot mend.
	kind := content.KindOf(part)
	if authorCanMend := kind != nil && (kind.Copied || part == claim.Hooks); !authorCanMend {
		return nil
	}
	for _, note := range setup.Notes {
		if note.Kind == harness.Skipped && !namesFlawedSkill(p, note) {
			failure := fault.New("%s", note.Text).
				Try("Do without that, or accept the difference. `harnesses` limits a hook to some.")
			findings = append(findings, harness.Warning.Finding("skipped", failure))
		}
	}
	return findings
}

// namesFlawedSkill finds the note on a skill that checkSkills reports anyway.
func namesFlawedSkill(p *content.Playbook, note harness.Note) bool {
	return slices.ContainsFunc(p.Skills, func(skill content.Skill) bool {
		return note.Text == "skill "+skill.Name+": "+skill.StrictFlaw()
	})
}
