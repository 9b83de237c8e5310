package doctor

import (
	"playbook/internal/harness"
	"playbook/internal/install"
)

// OtherScope is a sentence about the install of the project around dir, for somebody who looked at their own. It is "" without one.
func OtherScope(p *install.Pipeline, dir string) string {
	scope, err := harness.FindProject(p.Machine, dir)
	if err != nil || p.Shared() {
		return ""
	}
	project := *p
	project.Scope = scope
	if installed, _, _ := project.Receipt(); !installed.Installed() {
		return ""
	}
	return " This project has an install of its own: add --project to look at that."
}
