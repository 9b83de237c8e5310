package doctor

import "playbook/internal/install"

// OtherScope is a sentence about the install of the project around dir, for somebody who looked at their own. It is "" without one.
func OtherScope(p *install.Pipeline, dir string) string {
	project := *p
	if project.Project, _ = install.FindProject(dir); p.Project != "" || project.Project == "" {
		return ""
	}
	if installed, _, _ := project.Receipt(); !installed.Installed() {
		return ""
	}
	return " This project has an install of its own: add --project to look at that."
}
