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

const danglingLink = "dangling-link"

// checkLinks finds the links that lead nowhere, which harnesses pass over.
func (e *examination) checkLinks() {
	current := e.Machine.Own.Current() // All of playbook's links lead through this one.
	if target, dangles := danglingTarget(current); dangles && e.Links() && !namesFile(e.Findings, target) {
		failure := fault.New("the rules have gone from %s, and the skills and subagents with them", e.Show(target))
		e.report(harness.Broken, danglingLink, "", failure.In(current).Try("Run `playbook sync`."))
	}
	var seen []string
	for _, adapter := range e.chosen() {
		for _, place := range adapter.Places(e.Locate(adapter, e.receipt.Choices)) {
			if slices.Contains(seen, place.Path) {
				continue
			}
			seen = append(seen, place.Path)
			for _, path := range pathsIn(place) {
				e.checkLink(adapter.Name, path)
			}
		}
	}
}

func (e *examination) checkLink(owner, path string) {
	target, dangles := danglingTarget(path)
	if !dangles {
		return
	}
	failure := fault.New("is a link to %s, which does not exist", e.Show(target)).In(path)
	current := e.Machine.Own.Current()
	isOurs := filepath.Dir(filepath.Dir(target)) == current
	switch {
	case !isOurs:
		e.report(harness.Warning, danglingLink, owner, failure.Try("Remove the link, or restore what it leads to."))
	case fsutil.Exists(current): // Otherwise the whole repo has gone, which is one finding.
		const fix = "Restore it in the rules repo, or run `playbook sync`."
		e.report(harness.Broken, danglingLink, owner, failure.Try(fix))
	}
}

func danglingTarget(path string) (target string, dangles bool) {
	target, err := os.Readlink(path)
	return target, err == nil && !fsutil.Exists(path)
}

// pathsIn lists a place's own path, and its entries if it is a folder of them.
func pathsIn(place claim.Place) []string {
	paths := []string{place.Path}
	if place.Kind == claim.Entry {
		entries, _ := os.ReadDir(place.Path) // No folder, no links.
		for _, entry := range entries {
			paths = append(paths, filepath.Join(place.Path, entry.Name()))
		}
	}
	return paths
}
