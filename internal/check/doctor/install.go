package doctor

import (
	"os"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

func (e *examination) checkDrift() {
	sync, force := e.at.Command("sync"), e.at.Command("sync --force")
	for _, drift := range e.Drift {
		what := ""
		if drift.Label != "" {
			what = drift.Label + ": "
		}
		level, check, failure := harness.Warning, string(drift.State), (*fault.Error)(nil)
		switch {
		case drift.State == Missing:
			level, failure = harness.Broken, fault.New("%sinstalled, and gone since", what).Try("Run %s.", sync)
		case drift.State == Edited:
			failure = fault.New("%schanged since it was installed, so it gets no updates", what).Try("Move the change to the rules repo, then run %s.", force)
		case drift.State == Left:
			failure = fault.New("%sno longer in the rules repo, and left in place (%s)", what, drift.Detail).
				Try("Delete it if you do not want it.")
		case drift.State == Kept:
			failure = fault.New("%snot installed (%s)", what, drift.Detail).Try("Move yours away and run %s, or leave the item out with `disable`.", sync)
		case drift.Detail == staleBinary:
			check, failure = "stale-binary", fault.New("the hooks run another version of playbook than this one").Try("Run %s with the version that you want.", sync)
		default:
			failure = fault.New("%sthe next sync will %s it", what, drift.Detail).Try("Run %s.", sync)
		}
		e.report(level, check, drift.Owner, failure.In(drift.Path))
	}
}

// checkLinks finds the links that lead nowhere, which harnesses pass over.
func (e *examination) checkLinks() {
	// All of playbook's links lead through this one.
	current := e.Machine.Own.Current()
	repoGone := !fsutil.Exists(current)
	if target, err := os.Readlink(current); repoGone && err == nil && !e.Shared() && !names(e.Findings, target) {
		e.report(harness.Broken, "dangling-link", "", fault.New("the rules have gone from %s, and the skills and subagents with them", e.at.Show(target)).
			In(current).Try("Run `playbook sync`."))
	}
	seen := map[string]bool{}
	for _, adapter := range e.chosen() {
		for _, place := range adapter.Places(e.Locate(adapter, e.receipt.Choices)) {
			if seen[place.Path] {
				continue
			}
			seen[place.Path] = true
			for _, path := range danglingIn(place) {
				target, _ := os.Readlink(path)
				failure := fault.New("is a link to %s, which does not exist", e.at.Show(target)).In(path)
				if filepath.Dir(filepath.Dir(target)) != current {
					e.report(harness.Warning, "dangling-link", adapter.Name, failure.Try("Remove the link, or restore what it leads to."))
				} else if !repoGone {
					e.report(harness.Broken, "dangling-link", adapter.Name, failure.Try("Restore it in the rules repo, or run `playbook sync`."))
				}
			}
		}
	}
}

func danglingIn(place claim.Place) []string {
	paths := []string{place.Path}
	if place.Kind == claim.Entry {
		entries, _ := os.ReadDir(place.Path) // No folder, no links.
		for _, entry := range entries {
			paths = append(paths, filepath.Join(place.Path, entry.Name()))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Readlink(path)
		return err != nil || fsutil.Exists(path)
	})
}

// checkScripts finds the installed hooks of the repo's own that cannot start. It runs none of them.
func (e *examination) checkScripts() {
	if e.sourced == nil || !slices.Contains(e.Parts(e.receipt.Choices), claim.Hooks) {
		return
	}
	e.Findings = append(e.Findings, harness.Scripts(e.sourced.Playbook, fsutil.Real(e.at.Repo()))...)
}
