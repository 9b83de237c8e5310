package install

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// View is a rules repo opened only to be read.
type View struct {
	receipt.Choices // its Source, Commit and Profile, among others
	// Receipt is set when the view shows just what is installed.
	Receipt *receipt.Receipt

	installer *Installer
	dir       string
}

// Look opens the repo and profile that a request names; by default the installed ones, or else the starter. It fetches
// only a URL or ref that the request names, and writes only to a temporary folder, which lasts while use runs.
func (p *Installer) Look(request Request, use func(*View) error) error {
	journal, _, err := p.Store().Load()
	if err != nil {
		return err
	}
	old := journal.Receipt
	choices, err := p.choose(request, old.Choices)
	if err != nil {
		return err
	}
	sameRepo := isInstalled(choices.Source, old.Choices)
	if !sameRepo && request.Profile == nil {
		choices.Profile = ""
	}

	store := p.sourceStore()
	var tree source.Tree
	switch {
	case choices.Source.Kind == source.Directory:
		tree, err = store.Open(choices.Source)
	case sameRepo && request.From == nil && request.Ref == nil:
		current := p.Own().Current()
		if !fsutil.Exists(current) {
			return fault.New("the installed rules have gone").In(current).Try("`playbook sync` brings them back.")
		}
		tree = source.Tree{Dir: fsutil.Real(current), Commit: old.Commit}
	default:
		var cleanUp func()
		cleanUp, err = makeTemporary(&store)
		if err != nil {
			return err
		}
		defer cleanUp()
		tree, err = store.Open(choices.Source)
	}
	if err != nil {
		return err
	}

	choices.Commit = tree.Commit
	choices.Pack = p.decidePack(tree.Dir, request, choices.Source, old.Choices)
	view := &View{Choices: choices, installer: p, dir: tree.Dir}
	if sameRepo && choices.Profile == old.Profile && choices.Commit == old.Commit {
		view.Receipt = &old
	}
	if err := use(view); err != nil {
		return inSource(err, choices.Source, tree)
	}
	return nil
}

// Compose gives the view's profile as an install would have it.
func (v *View) Compose() (*content.Playbook, error) {
	return v.installer.steps().compose(v.dir, v.Choices)
}

// ComposeShared gives a profile as others may see it: no overlay is read.
func (v *View) ComposeShared(profile string) (*content.Playbook, error) {
	in := v.installer.composeInput(v.dir, v.Choices)
	in.Profile = profile
	return content.Load(in)
}

// Name is the repo's name, which tells nothing of where it is.
func (v *View) Name() string {
	if v.Source.Kind == source.Starter {
		return "playbook"
	}
	location := strings.TrimSuffix(strings.TrimRight(filepath.ToSlash(v.Source.Location), "/"), ".git")
	return location[strings.LastIndexAny(location, "/:")+1:]
}

// Overlays lists the overlays of the view's profile, which ComposeShared does not read.
func (v *View) Overlays() []string {
	files := content.OverlayFiles(v.dir, v.Choices.Overlays, v.Profile)
	return slices.DeleteFunc(files, func(file string) bool { return !fsutil.Exists(file) })
}
