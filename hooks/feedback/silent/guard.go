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
		if _, known := languageOf(change.Path); !known {
			continue
		}
		before, after, ok := change.Texts(call.Policy.Guards.SilentErrors.Exclude)
		if !ok {
			continue
		}
		if sites := Added(change.Path, before, after); len(sites) > 0 {
			note := hooks.Notef("silent-error", "This edit swallows errors.\n%sHandle the error, or pass it on."+
				" Where ignoring it is right, add a comment there: `silent-ok: the reason`.",
				list(code.Name(call, change.Path), sites))
			verdicts = append(verdicts, note.About(change.Path))
		}
	}
	return verdicts
}

func list(name string, sites []Site) string {
	var text strings.Builder
	for _, site := range sites[:min(len(sites), maxListed)] {
		fmt.Fprintf(&text, "%s:%d: %s\n", name, site.Line, site.Kind)
	}
	if len(sites) > maxListed {
		fmt.Fprintf(&text, "and %d more\n", len(sites)-maxListed)
	}
	return text.String()
}
