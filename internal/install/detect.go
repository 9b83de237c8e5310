package install

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

// HarnessNames lists the harnesses that can be chosen, which add-ons cannot.
func (p *Pipeline) HarnessNames() (names []string) {
	for _, adapter := range p.Adapters {
		if identity := adapter.Identity; !identity.IsAddOn() {
			names = append(names, identity.Name)
		}
	}
	return names
}

// Vocabulary is what the adapters add to playbook.toml.
func (p *Pipeline) Vocabulary() content.Vocabulary {
	vocabulary := content.Vocabulary{Harnesses: p.HarnessNames(), Tables: map[string]any{}}
	for _, adapter := range p.Adapters {
		if vocabulary.Events = append(vocabulary.Events, adapter.Events...); adapter.Table != nil {
			vocabulary.Tables[adapter.Name] = adapter.Table
		}
	}
	slices.Sort(vocabulary.Events)
	vocabulary.Events = slices.Compact(vocabulary.Events)
	return vocabulary
}

// folderNow is a harness's folder in this environment.
func (p *Pipeline) folderNow(adapter harness.Adapter) receipt.Folder {
	variable := adapter.Variable
	return receipt.Folder{Dir: adapter.Dir(p.Machine), Explicit: variable != "" && strings.TrimSpace(p.Machine.Getenv(variable)) != ""}
}

// Locate is where a harness is set up under these choices, or would be.
func (p *Pipeline) Locate(adapter harness.Adapter, choices receipt.Choices) harness.Location {
	folder := choices.Folders[adapter.Name]
	if folder.Dir == "" || p.Shared() {
		folder = p.folderNow(adapter)
	}
	return harness.Location{Scope: p.Scope, Dir: folder.Dir, Explicit: folder.Explicit}
}

// detect decides which harnesses a run sets up, and in which folders.
func (p *Pipeline) detect(request Request, next receipt.Choices, old receipt.Receipt) (map[string]receipt.Folder, error) {
	names := next.Harnesses
	if names == nil {
		names = p.found(request, old)
	}
	folders := map[string]receipt.Folder{}
	for _, adapter := range p.Adapters {
		identity, at := adapter.Identity, p.Locate(adapter, old.Choices)
		switch {
		case !identity.IsAddOn() && !slices.Contains(names, identity.Name):
		case identity.IsAddOn() && (p.Shared() || !slices.Contains(names, identity.Host) || !fsutil.Exists(filepath.Join(at.Dir, identity.Marker))):
		case p.Shared():
			folders[identity.Name] = receipt.Folder{}
		default:
			if now := p.folderNow(adapter).Dir; request.Action == Install && now != at.Dir && fsutil.Real(now) != fsutil.Real(at.Dir) {
				return nil, fault.New("%s is set up in %s, but here its folder is %s", identity.Title, at.Show(at.Dir), at.Show(now)).
					Try("Run `playbook uninstall` first, or give this folder an install of its own by setting PLAYBOOK_HOME to a second folder.")
			}
			folders[identity.Name] = receipt.Folder{Dir: at.Dir, Explicit: at.Explicit}
		}
	}
	return folders, nil
}

func (p *Pipeline) found(request Request, old receipt.Receipt) (names []string) {
	var defaults []string
	for _, adapter := range p.Adapters {
		identity := adapter.Identity
		if identity.Default {
			defaults = append(defaults, identity.Name)
		}
		if !identity.IsAddOn() && p.present(adapter, request, old) {
			names = append(names, identity.Name)
		}
	}
	if names == nil {
		return defaults
	}
	return names
}

func (p *Pipeline) present(adapter harness.Adapter, request Request, old receipt.Receipt) bool {
	identity, dir := adapter.Identity, p.Locate(adapter, old.Choices).Dir
	_, recorded := old.Folders[identity.Name]
	if p.Shared() && old.Installed() && (recorded || request.Harnesses == nil) {
		return recorded // A project comes out the same on every teammate's machine.
	}
	if fsutil.Exists(dir) {
		return true
	}
	// A harness that was set up stays so, unless its folder went after playbook had put something there.
	if recorded && !slices.ContainsFunc(old.Live(), func(r receipt.Record) bool {
		_, inside := fsutil.Within(dir, r.Path)
		return inside
	}) {
		return true
	}
	_, err := exec.LookPath(identity.Program)
	return err == nil
}

// places lists where the chosen harnesses may have claims, or with everywhere, where any may.
func (p *Pipeline) places(choices receipt.Choices, everywhere bool) (places []claim.Place) {
	for _, adapter := range p.Adapters {
		name := adapter.Name
		if _, chosen := choices.Folders[name]; chosen || everywhere {
			for _, place := range adapter.Places(p.Locate(adapter, choices)) {
				place.Owner = name
				places = append(places, place)
			}
		}
	}
	return places
}
