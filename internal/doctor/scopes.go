package doctor

import (
	"slices"

	"playbook/internal/fault"
	"playbook/internal/guardrun"
	"playbook/internal/harness"
	"playbook/internal/pipeline"
)

// checkCover examines the user's own guard entries where a project's stand down for them, since then no others run.
func (e *examination) checkCover(adapter harness.Adapter, project *harness.Inspection) {
	if e.Project == "" || project.Calls == nil || !guardrun.Open(e.Machine).Covers(adapter) {
		return
	}
	user := *e.Pipeline
	user.Project = ""
	installed, _, _ := user.Receipt() // The entries are recognised without one.
	own := (&examination{Pipeline: &user, Report: &Report{Status: &Status{receipt: installed}}, workDir: e.workDir, around: e.around}).inspect(adapter)
	const why = "the project's guards stand down for those of your own install, and "
	silenced := false
	for _, finding := range own.Findings {
		if finding.Level != harness.Broken || !slices.Contains([]string{"hooks-untrusted", "hooks-off", harness.Ignored}, finding.Check) {
			continue
		}
		// The project's inspection reads some of the user's files too.
		if silenced = true; !slices.ContainsFunc(project.Findings, func(f harness.Finding) bool { return f.File == finding.File && f.Check == finding.Check }) {
			finding.Text = why + finding.Text
			project.Findings = append(project.Findings, finding)
		}
	}
	if !silenced && len(own.Calls) < len(project.Calls) {
		project.Report(harness.Broken, "guards-silent", fault.New(why+"their entries are missing").In(own.Dir).Try("Run `playbook sync`."))
	}
}

// OtherScope is a sentence about the install of the project around dir, for somebody who looked at their own. It is "" without one.
func OtherScope(p *pipeline.Pipeline, dir string) string {
	project := *p
	if project.Project, _ = pipeline.FindProject(dir); p.Project != "" || project.Project == "" {
		return ""
	}
	if installed, _, _ := project.Receipt(); !installed.Installed() {
		return ""
	}
	return " This project has an install of its own: add --project to look at that."
}
