package silent

import (
	"fmt"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/code"
)

const maxListed = 10

// Check implements hooks.Guard.
func Check(call *hooks.Call) (verdicts []hooks.Verdict) {
	for _, change := range code.Changes(call) {
		if scannerFor(change.Path) == nil {
			continue
		}
		before, after, _ := change.Texts(call.Policy.Guards.SilentErrors.Exclude)
		if sites := Added(change.Path, before, after); len(sites) > 0 {
			verdicts = append(verdicts, hooks.Verdict{
				Decision: hooks.Note, Rule: "silent-error", File: change.Path, Message: describe(code.Name(call, change.Path), sites),
			})
		}
	}
	return verdicts
}

func describe(name string, sites []Site) string {
	var text strings.Builder
	text.WriteString("This edit swallows errors.\n")
	for _, site := range sites[:min(len(sites), maxListed)] {
		fmt.Fprintf(&text, "%s:%d: %s\n", name, site.Line, site.Kind)
	}
	if len(sites) > maxListed {
		fmt.Fprintf(&text, "and %d more\n", len(sites)-maxListed)
	}
	text.WriteString("Handle the error, or pass it on. Where ignoring it is right, add a comment there: `silent-ok: the reason`.")
	return text.String()
}
