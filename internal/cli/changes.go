package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"playbook/internal/plan"
)

// batch is what changes have in common that may share a line, such as the links that are added to one folder.
type batch struct {
	verb plan.Verb
	dir  string
	link bool
}

// batchOf returns false for a change that has more to say than its path.
func batchOf(change plan.Change) (batch, bool) {
	return batch{change.Verb, filepath.Dir(change.Path), change.Link}, change.Label == "" && change.Saved == ""
}

// changeLines words one owner's changes, with a long batch in one line.
func (a *app) changeLines(r runReport, owner string) (lines []string) {
	width := len(plan.Replace)
	batches := map[batch][]string{}
	for _, change := range r.Changes {
		width = max(width, len(change.Verb))
		if key, ok := batchOf(change); ok && change.Owner == owner {
			batches[key] = append(batches[key], filepath.Base(change.Path))
		}
	}
	for _, change := range r.Changes {
		if change.Owner != owner {
			continue
		}
		line := r.name(change.Path, change.Label)
		if key, ok := batchOf(change); ok && len(batches[key]) >= longRun {
			if batches[key][0] != filepath.Base(change.Path) {
				continue // The batch's first change has the line.
			}
			line = r.describeBatch(key, batches[key])
		}
		if change.Command != "" {
			line += ", which runs: " + oneLine(change.Command)
		}
		if change.Saved != "" {
			line += " (yours is in " + r.show(change.Saved) + ")"
		}
		verb := a.paint(verbColour(change.Verb), fmt.Sprintf("%-*s", width, change.Verb))
		lines = append(lines, verb+" "+line)
	}
	return lines
}

func (r runReport) describeBatch(key batch, names []string) string {
	noun := "entries"
	if key.link {
		noun = "links"
	}
	examples := oneLine(strings.Join(names[:longRun-1], ", "))
	return fmt.Sprintf("%s: %d %s (%s, …)", r.show(key.dir), len(names), noun, examples)
}

func verbColour(verb plan.Verb) colour {
	switch verb {
	case plan.Add, plan.Restore:
		return green
	case plan.Remove:
		return red
	}
	return yellow
}
