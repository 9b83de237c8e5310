// Package validate checks a rules repo as every harness would get it. It needs no home folder and no harness.
package validate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	adapters []harness.Adapter
	files    []file
	pointers []string // the files that Git LFS has not filled in
	seen     map[harness.Finding]bool
}

// Repo checks the rules repo in dir, with no profile and with each one. The error is for a folder that is none.
func Repo(dir string, adapters []harness.Adapter) (Result, error) {
	v := &validation{dir: fsutil.Real(dir), adapters: adapters, seen: map[harness.Finding]bool{}}
	v.Result = Result{Profiles: []string{}, Findings: []harness.Finding{}}
	if info, err := os.Stat(v.dir); err != nil || !info.IsDir() {
		return v.Result, fault.New("no such folder").In(dir).Try("Name the top folder of a rules repo.")
	}
	base, err := v.load("")
	if err != nil && len(v.Findings) > 0 {
		return v.Result, nil // Its only files are misnamed or faulty.
	}
	if err != nil {
		return v.Result, err
	}
	if err := v.checkFiles(base); err != nil {
		return v.Result, err
	}
	v.checkProfile(base)
	for _, profile := range base.Profiles {
		p, err := v.load(profile)
		if err != nil {
			return v.Result, err
		}
		v.Profiles = append(v.Profiles, profile)
		v.checkProfile(p)
	}
	slices.SortStableFunc(v.Findings, func(a, b harness.Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	harness.SortFindings(v.Findings)
	return v.Result, nil
}

// load turns each problem of a profile into a finding, and goes on.
func (v *validation) load(profile string) (*content.Playbook, error) {
	return content.Load(content.Input{
		Dir:        v.dir,
		Profile:    profile,
		Checkout:   true,
		Home:       nowhere().Home,
		Vocabulary: (&install.Installer{Adapters: v.adapters}).Vocabulary(),
		Report:     func(problem error) { v.broken("compose", fault.From(problem)) },
	})
}

func (v *validation) broken(check string, failure *fault.Error) {
	v.add(harness.Broken.Finding(check, failure))
}

func (v *validation) warn(check string, failure *fault.Error) {
	v.add(harness.Warning.Finding(check, failure))
}

// add keeps one copy of what several profiles share.
func (v *validation) add(findings ...harness.Finding) {
	for _, finding := range findings {
		if rest, inside := fsutil.Within(v.dir, finding.File); inside {
			finding.File = filepath.ToSlash(rest)
		}
		finding.Fix = cmp.Or(finding.Fix, "Correct the file.")
		if !v.seen[finding] {
			v.seen[finding] = true
			v.Findings = append(v.Findings, finding)
		}
	}
}

// nowhere is a machine with nothing on it.
func nowhere() machine.Machine {
	home := filepath.Join(string(filepath.Separator), "nonexistent", "playbook-validate")
	own := machine.Folder(filepath.Join(home, "playbook"))
	return machine.Machine{Home: home, Own: own, Getenv: func(string) string { return "" }}
}

func (v *validation) checkProfile(p *content.Playbook) {
	for _, warning := range p.Warnings() {
		v.warn("unused", warning)
	}
	v.checkSkills(p)
	v.checkVariables(p)
	v.checkCommitted(p)
	v.add(harness.CheckScripts(p, v.dir)...)
	for _, adapter := range v.adapters {
		if adapter.IsAddOn() {
			continue
		}
		for _, finding := range checkFor(adapter, p) {
			finding.Owner = adapter.Name
			v.add(finding)
		}
	}
}
