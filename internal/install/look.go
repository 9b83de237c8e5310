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
	Source  source.Spec
	Commit  string
	Profile string
	// Receipt is set when the view shows just what is installed.
	Receipt *receipt.Receipt

	pipeline *Pipeline
	dir      string
	choices  receipt.Choices
}

// Look opens the repo and profile that a request names; by default the installed ones, or else the starter.
// It fetches only a URL or ref that the request names, and writes only to a temporary folder, which lasts while use runs.
func (p *Pipeline) Look(request Request, use func(*View) error) error {
	journal, _, err := p.Store().Load()
	if err != nil {
		return err
	}
	old := journal.Receipt
	choices, err := p.choose(request, old.Choices)
	if err != nil {
		return err
	}
	sameRepo := old.Installed() && choices.Source.SameRepo(old.Source)
	if !sameRepo && request.Profile == nil {
		choices.Profile = ""
	}
	store, tree := source.Store{Starter: p.Starter, Progress: p.Progress, Getenv: p.Machine.Getenv}, source.Tree{}
	switch current := fsutil.Real(p.Own().Current()); {
	case choices.Source.Kind == source.Directory:
		tree, err = store.Open(choices.Source)
	case sameRepo && request.From == nil && request.Ref == nil:
		if tree = (source.Tree{Dir: current, Commit: old.Commit}); !fsutil.Exists(current) {
			return fault.New("the installed rules have gone").In(p.Own().Current()).Try("`playbook sync` brings them back.")
		}
	default:
		var cleanUp func()
		if cleanUp, err = makeTemporary(&store); err != nil {
			return err
		}
		defer cleanUp()
		tree, err = store.Open(choices.Source)
	}
	if err != nil {
		return err
	}
	choices.Pack = p.isPack(tree.Dir, request, choices.Source, old.Choices)
	view := &View{
		Source: choices.Source, Commit: tree.Commit, Profile: choices.Profile, pipeline: p, dir: tree.Dir, choices: choices,
	}
	if sameRepo && choices.Profile == old.Profile && tree.Commit == old.Commit {
		view.Receipt = &old
	}
	if err := use(view); err != nil {
		return (&runner{Outcome: &Outcome{Choices: choices, Tree: tree}}).inSource(err)
	}
	return nil
}

// Compose gives the view's profile as an install would have it.
func (v *View) Compose() (*content.Playbook, error) {
	return v.pipeline.compose(v.dir, v.choices)
}

// ComposeShared gives a profile as others may see it: no overlay is read.
func (v *View) ComposeShared(profile string) (*content.Playbook, error) {
	in := v.pipeline.composeInput(v.dir, v.choices)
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
	overlays := v.choices.Overlays
	stems := []string{filepath.Join(overlays, "local")}
	if v.Profile != "" {
		stems = append(stems, filepath.Join(overlays, v.Profile+".local"), filepath.Join(v.dir, "profiles", v.Profile+".local"))
	}
	var files []string
	for _, stem := range stems {
		files = append(files, stem+".md", stem+".toml")
	}
	return slices.DeleteFunc(files, func(file string) bool { return !fsutil.Exists(file) })
}
