package install

import (
	"os/exec"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

// HarnessNames lists the harnesses that can be chosen, which add-ons cannot.
func (p *Installer) HarnessNames() []string {
	return p.namesWhere(func(harness.Adapter) bool { return true })
}

func (p *Installer) namesWhere(test func(harness.Adapter) bool) (names []string) {
	for _, adapter := range p.Adapters {
		if !adapter.IsAddOn() && test(adapter) {
			names = append(names, adapter.Name)
		}
	}
	return names
}

// Vocabulary is what the adapters add to playbook.toml.
func (p *Installer) Vocabulary() content.Vocabulary {
	var events []string
	tables := map[string]any{}
	for _, adapter := range p.Adapters {
		events = append(events, adapter.Events...)
		if adapter.Table != nil {
			tables[adapter.Name] = adapter.Table
		}
	}
	slices.Sort(events)
	return content.Vocabulary{Harnesses: p.HarnessNames(), Events: slices.Compact(events), Tables: tables}
}

// Locate is where a harness is set up under these choices, or would be in this environment.
func (p *Installer) Locate(adapter harness.Adapter, choices receipt.Choices) harness.Location {
	if folder := p.steps().rememberedFolder(choices, adapter.Name); folder.Dir != "" {
		return harness.Location{Scope: p.Scope, Dir: folder.Dir, Explicit: folder.Explicit}
	}
	explicit := adapter.Variable != "" && strings.TrimSpace(p.Machine.Getenv(adapter.Variable)) != ""
	return harness.Location{Scope: p.Scope, Dir: adapter.Dir(p.Machine), Explicit: explicit}
}

// namedOrFound lists the harnesses that the user named, or else those that are present, or else the default ones.
func (p *Installer) namedOrFound(choices receipt.Choices, present func(harness.Adapter) bool) []string {
	if choices.Harnesses != nil {
		return choices.Harnesses
	}
	if found := p.namesWhere(present); found != nil {
		return found
	}
	return p.namesWhere(func(adapter harness.Adapter) bool { return adapter.Default })
}

// isPresent reports whether this machine has a harness.
func (p *Installer) isPresent(adapter harness.Adapter, old receipt.Receipt) bool {
	dir := p.Locate(adapter, old.Choices).Dir
	if fsutil.Exists(dir) {
		return true
	}
	// A harness that was set up stays so, unless its folder went after playbook had put something there.
	inFolder := func(record receipt.Record) bool { return fsutil.Contains(dir, record.Path) }
	if _, recorded := old.Folders[adapter.Name]; recorded && !slices.ContainsFunc(old.Live(), inFolder) {
		return true
	}
	_, err := exec.LookPath(adapter.Program)
	return err == nil
}

// chosen lists the adapters of the harnesses that these choices set up.
func (p *Installer) chosen(choices receipt.Choices) []harness.Adapter {
	return slices.DeleteFunc(slices.Clone(p.Adapters), func(adapter harness.Adapter) bool {
		_, setUp := choices.Folders[adapter.Name]
		return !setUp
	})
}

// places lists where some adapters may have claims.
func (p *Installer) places(adapters []harness.Adapter, choices receipt.Choices) (places []claim.Place) {
	for _, adapter := range adapters {
		for _, place := range adapter.Places(p.Locate(adapter, choices)) {
			place.Owner = adapter.Name
			places = append(places, place)
		}
	}
	return places
}
