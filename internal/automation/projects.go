package automation

import (
	"cmp"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// projectID finds the one project with this name or id. With "", that is the calling agent's project, or else the
// innermost around the current folder.
func (m *Manager) projectID(named string) (string, error) {
	projects, err := m.timers.Projects()
	if err != nil {
		return "", err
	}
	here := fsutil.Real(m.machine.Abs("."))
	var best, choices []string
	bestScore := 0
	for _, project := range projects {
		choices = append(choices, project.ID+" ("+project.Name+")")
		score := fit(project, named, here)
		if score > bestScore {
			best = []string{project.ID}
			bestScore = score
		} else if score == bestScore && score > 0 {
			best = append(best, project.ID)
		}
	}
	failure := fault.New("there is no project %q", named)
	switch {
	case len(best) == 1:
		return best[0], nil
	case len(best) > 1:
		failure = fault.New("more than one project fits")
	case named == "":
		failure = fault.New("this folder is in none of the harness's projects")
	}
	return "", failure.Try("Name one with --project: %s.", cmp.Or(strings.Join(choices, ", "), "there is none yet"))
}

// fit is higher the surer it is that a project is meant, and 0 if it is not. A folder scores its path's length.
func fit(project harness.TimerProject, named, here string) (score int) {
	certain := len(here) + 1
	switch {
	case named == project.ID, named == "" && project.Current:
		return certain
	case named != "" && strings.EqualFold(named, project.Name):
		return 1
	case named != "":
		return 0
	}
	for _, dir := range project.Dirs {
		if resolved := fsutil.Real(dir); dir != "" && fsutil.Contains(resolved, here) {
			score = max(score, len(resolved))
		}
	}
	return score
}
