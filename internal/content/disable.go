package content

import (
	"slices"
	"strings"

	"playbook/internal/fault"
)

// DisableKinds names the kinds that `disable` takes.
func DisableKinds() (names []string) {
	for _, kind := range Kinds() {
		if kind.Installed() {
			names = append(names, kind.Name)
		}
	}
	return names
}

// parseID reads KIND:NAME. The kind is nil unless `disable` takes it.
func parseID(id string) (kind *Kind, name string) {
	kindName, name, _ := strings.Cut(id, ":")
	for _, kind := range Kinds() {
		if kind.Installed() && kind.Name == kindName {
			return kind, name
		}
	}
	return nil, name
}

// Disables reports whether `disable` names an item.
func (p *Playbook) Disables(kind, name string) bool { return slices.Contains(p.Disable, kind+":"+name) }

// dropIfDisabled is Disables for an item that the repo has, which it notes for the listing.
func (p *Playbook) dropIfDisabled(kind *Kind, name string) bool {
	if !p.Disables(kind.Name, name) {
		return false
	}
	p.disabled = append(p.disabled, Item{Kind: kind, Name: name, Disabled: true})
	return true
}

// disableSettings takes the disabled items out of playbook.toml's tables. An item in a folder is dropped by its
// loader instead, so that a faulty one can be disabled too, by its file's name.
func (p *Playbook) disableSettings() {
	if len(p.Disable) == 0 {
		return
	}
	for _, kind := range Kinds() {
		if kind.Table == "" {
			continue
		}
		for _, item := range kind.items(p) {
			if p.dropIfDisabled(kind, item.Name) {
				kind.remove(p, item.Name)
			}
		}
	}
}

func (p *Playbook) checkDisable() (problems []error) {
	for _, id := range p.Disable {
		var failure *fault.Error
		kind, name := parseID(id)
		switch {
		case kind == nil || name == "":
			failure = fault.New("cannot disable %q", id).
				Try("Write KIND:NAME, where KIND is one of: %s.", strings.Join(DisableKinds(), ", "))
		case kind.BuiltIn != nil && !slices.Contains(kind.BuiltIn(), name):
			failure = unknown(kind.Name, name, kind.BuiltIn())
		default:
			continue
		}
		problems = append(problems, p.blameElement(failure, id, "disable"))
	}
	return problems
}

// warnOfUnusedDisables names each disabled item that is not there. It is no error, since upstream may have dropped it.
func (p *Playbook) warnOfUnusedDisables() {
	for _, id := range p.Disable {
		kind, name := parseID(id)
		isMalformed := kind == nil || name == "" // checkDisable has said so.
		if isMalformed || kind.OpenEnded || kind.BuiltIn != nil {
			continue
		}
		if !slices.ContainsFunc(p.disabled, func(item Item) bool { return item.ID() == id }) {
			failure := fault.New("disable names %s, which this profile does not have", id)
			p.warn("%s", p.blameElement(failure, id, "disable"))
		}
	}
}
