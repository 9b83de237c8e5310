// Package validate checks a rules repo as every harness would get it. It needs no home folder and no harness.
package validate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/machine"
)

// Result is all that is wrong with a rules repo. Files are relative to its top.
type Result struct {
	Profiles []string          `json:"profiles"`
	Findings []harness.Finding `json:"findings"`
}

type validation struct {
	Result
	dir      string
	files    []file
	pointers []string // the files that Git LFS has not filled in
	seen     map[harness.Finding]bool
}

// Repo checks the rules repo in dir, with no profile and with each one. The error is for a folder that is no rules repo.
func Repo(dir string, adapters []harness.Adapter) (Result, error) {
	v := &validation{Result: Result{Profiles: []string{}, Findings: []harness.Finding{}}, dir: fsutil.Real(dir), seen: map[harness.Finding]bool{}}
	if info, err := os.Stat(v.dir); err != nil || !info.IsDir() {
		return v.Result, fault.New("no such folder").In(dir).Try("Name the top folder of a rules repo.")
	}
	in := content.Input{Dir: v.dir, Checkout: true, Home: nowhere().Home, Vocabulary: (&install.Pipeline{Adapters: adapters}).Vocabulary()}
	in.Report = func(problem error) { v.add(harness.Broken.Finding("compose", fault.From(problem))) }
	base, err := content.Load(in)
	if err != nil && len(v.Findings) > 0 {
		return v.Result, nil // Its only files are misnamed or faulty.
	} else if err != nil {
		return v.Result, err
	}
	if v.files, err = listFiles(v.dir); err != nil {
		return v.Result, err
	}
	v.checkFiles()
	if err := v.checkUnfetched(base); err != nil {
		return v.Result, err
	}
	_, flaws := base.Automations()
	for _, flaw := range flaws {
		v.add(harness.Broken.Finding("automation", fault.From(flaw)))
	}
	v.checkComposed(base, adapters)
	for _, in.Profile = range base.Profiles {
		p, err := content.Load(in)
		if err != nil {
			return v.Result, err
		}
		v.Profiles = append(v.Profiles, in.Profile)
		v.checkComposed(p, adapters)
	}
	slices.SortStableFunc(v.Findings, func(a, b harness.Finding) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	harness.SortFindings(v.Findings)
	return v.Result, nil
}

// add keeps one copy of what several profiles share.
func (v *validation) add(findings ...harness.Finding) {
	for _, finding := range findings {
		if rest, inside := fsutil.Within(v.dir, finding.File); inside {
			finding.File = filepath.ToSlash(rest)
		}
		finding.Fix = cmp.Or(finding.Fix, "Correct the file.")
		if !v.seen[finding] {
			v.seen[finding], v.Findings = true, append(v.Findings, finding)
		}
	}
}

// nowhere is a machine with nothing on it.
func nowhere() machine.Machine {
	home := filepath.Join(string(filepath.Separator), "nonexistent", "playbook-validate")
	return machine.Machine{Home: home, Own: machine.Folder(filepath.Join(home, "playbook")), Getenv: func(string) string { return "" }}
}

func (v *validation) checkComposed(p *content.Playbook, adapters []harness.Adapter) {
	for _, warning := range p.AdvisedWarnings() {
		v.add(harness.Warning.Finding("unused", warning))
	}
	v.checkSkills(p)
	v.checkVariables(p)
	v.checkCommitted(p)
	v.add(harness.Scripts(p, v.dir)...)
	for _, adapter := range adapters {
		if !adapter.IsAddOn() {
			v.tryHarness(p, adapter)
		}
	}
}

// tryHarness runs an adapter's installers for an empty home, and sees what they leave out.
func (v *validation) tryHarness(p *content.Playbook, adapter harness.Adapter) {
	identity := adapter.Identity
	at := harness.Location{Scope: harness.ForUser(nowhere()), Dir: adapter.Dir(nowhere())}
	add := func(finding harness.Finding) {
		finding.Owner = identity.Name
		v.add(finding)
	}
	for _, part := range claim.Parts() {
		if !adapter.Takes(part) {
			continue
		}
		setup, err := harness.Gather(adapter, at, &harness.Run{Playbook: p, Parts: []claim.Part{part}})
		if err != nil {
			add(harness.Broken.Finding("compose", fault.From(err)))
			continue
		}
		for _, note := range setup.Notes {
			// A skill that is left out whole has a finding of its own.
			if note.Kind == harness.Skipped && slices.Contains([]claim.Part{claim.Skills, claim.Agents, claim.Hooks}, part) && !flawedSkill(p, note.Text) {
				add(harness.Warning.Finding("skipped", fault.New("%s", note.Text).Try("Do without that, or accept the difference. `harnesses` limits a hook to some.")))
			}
		}
	}
	for _, name := range content.Names(p.Hooks) {
		if hook := p.Hooks[name]; slices.Contains(hook.Harnesses, identity.Name) && adapter.Events != nil && !slices.Contains(adapter.Events, hook.Event) {
			failure := fault.New("hook %s is meant for %s, which has no %s event", name, identity.Title, hook.Event).Try("Take it out of harnesses, or use another event.")
			add(harness.Broken.Finding("hook", p.Blame(failure, "hooks", name, "harnesses")))
		}
	}
	if adapter.CheckRepo != nil {
		for _, finding := range adapter.CheckRepo(p) {
			add(finding)
		}
	}
}

func flawedSkill(p *content.Playbook, note string) bool {
	return slices.ContainsFunc(p.Skills, func(skill content.Skill) bool { return note == "skill "+skill.Name+": "+skill.StrictFlaw() })
}
