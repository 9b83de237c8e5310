package install

import (
	"fmt"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/migrate/predecessor"
	"playbook/internal/migrate/scaffold"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// takeover is what a run could set aside: a predecessor's entries, and the originals of a repo made from this home.
type takeover struct {
	found     *predecessor.Found
	originals []harness.Belonging // each under its name in the repo
	changed   []harness.Belonging // since they were copied
}

// predecessors looks in the harnesses that choices set up, or without any, in all.
func (p *Pipeline) predecessors(choices receipt.Choices) *predecessor.Found {
	var harnesses []predecessor.Harness
	for _, adapter := range p.Adapters {
		name, at := adapter.Name, p.Locate(adapter, choices)
		if _, chosen := choices.Folders[name]; chosen || choices.Folders == nil {
			h := predecessor.Harness{Name: name, Dir: at.Dir, Places: adapter.Places(at)}
			if adapter.PluginSwitches != nil {
				h.Plugins = adapter.PluginSwitches(at)
			}
			harnesses = append(harnesses, h)
		}
	}
	return predecessor.Find(harnesses)
}

// belongings lists the user's own things, at these paths or without any, everywhere.
func (p *Pipeline) belongings(old receipt.Receipt, found *predecessor.Found, paths []string) (all []harness.Belonging, err error) {
	var foreign []claim.Eviction
	for _, leftover := range found.Leftovers {
		foreign = append(foreign, leftover.Eviction)
	}
	for _, adapter := range p.Adapters {
		if adapter.Belongings != nil {
			inventory := &harness.Inventory{Location: p.Locate(adapter, old.Choices), Identity: adapter.Identity, Records: old.Live(), Foreign: foreign, Paths: paths}
			if err := adapter.Belongings(inventory); err != nil {
				return nil, err
			}
			all = append(all, inventory.Items...)
		}
	}
	return all, nil
}

// Home reads what the user has put in their harnesses, and what predecessors have. It changes nothing.
func (p *Pipeline) Home() ([]harness.Belonging, *predecessor.Found, error) {
	journal, _, err := p.Store().Load()
	if err != nil {
		return nil, nil, err
	}
	found := p.predecessors(receipt.Choices{})
	belongings, err := p.belongings(journal.Receipt, found, nil)
	return belongings, found, err
}

// takesOver reports whether the run sets aside what is at path: when asked to, or to finish a run that was.
func (r *runner) takesOver(path string) bool {
	return r.request.TakeOver || r.Interrupted && slices.ContainsFunc(r.Old.Evicted, func(e receipt.Evicted) bool { return fsutil.Real(e.Path) == fsutil.Real(path) })
}

// carryProfile goes on with agent-playbook's profile, where none is chosen and the source has it.
func (r *runner) carryProfile() {
	if !r.request.TakeOver || r.request.Profile != nil || r.Choices.Profile != "" {
		return
	}
	profiles, _ := content.Profiles(r.Tree.Dir) // Composing reports the trouble.
	if profile := r.predecessors(r.Choices).Profile(); slices.Contains(profiles, profile) {
		r.Choices.Profile = profile
	}
}

func (r *runner) survey(parts []claim.Part) (*takeover, error) {
	t := &takeover{found: &predecessor.Found{}}
	if r.Shared() || r.request.Action != Install && !r.request.TakeOver && !r.Interrupted {
		return t, nil
	}
	t.found = r.predecessors(r.Choices)
	err := r.findOriginals(t)
	t.found.Leftovers = slices.DeleteFunc(t.found.Leftovers, func(l predecessor.Leftover) bool { return !slices.Contains(parts, l.Part) })
	return t, err
}

func (r *runner) findOriginals(t *takeover) error {
	if r.Choices.Source.Kind != source.Directory {
		return nil
	}
	copied, err := scaffold.ReadOriginals(r.Tree.Dir)
	if err != nil || copied.Items == nil {
		return err
	}
	belongings, err := r.belongings(r.Old, t.found, copied.Paths(r.Machine))
	for _, b := range belongings {
		_, chosen := r.Choices.Folders[b.Owner]
		// The rules are in one profile's overlay.
		if !chosen || b.Part == claim.Rules && copied.Profile != r.Choices.Profile {
			continue
		}
		if name, same, listed := copied.Find(r.Machine, b); same && b.Stays == "" {
			b.Name = name
			t.originals = append(t.originals, b)
		} else if listed && !same {
			t.changed = append(t.changed, b)
		}
	}
	return err
}

func (r *runner) evictions(t *takeover) (evictions []claim.Eviction) {
	for _, leftover := range t.found.Leftovers {
		evictions = append(evictions, leftover.Eviction)
	}
	for _, original := range t.originals {
		for _, eviction := range original.Lift {
			eviction.ReplacedBy = claim.Replacement{Part: original.Part, Name: original.Name}
			evictions = append(evictions, eviction)
		}
	}
	return slices.DeleteFunc(evictions, func(e claim.Eviction) bool { return !r.takesOver(e.Path) })
}

// spare keeps the originals whose harness would get nothing in their place, and reports whether that alters the evictions.
func (r *runner) spare(t *takeover) bool {
	before := len(r.evictions(t))
	t.originals = slices.DeleteFunc(t.originals, func(b harness.Belonging) bool {
		return !slices.ContainsFunc(r.Setups, func(s *harness.Setup) bool { return s.Identity.Name == b.Owner && s.Delivers(b.Part, b.Name) })
	})
	return len(r.evictions(t)) != before
}

func (r *runner) noteTakeover(t *takeover, parts []claim.Part) {
	if scripts := predecessor.PythonHooks(r.Tree.Dir); len(scripts) > 0 && len(r.Playbook.Hooks) == 0 && slices.Contains(parts, claim.Guards) {
		r.note(harness.Info, "The built-in guards stand in for this repo's Python hooks, which are not installed: "+strings.Join(scripts, ", ")+".")
	}
	if r.request.TakeOver {
		r.noteTaken(t)
		return
	}
	if r.request.Action != Install {
		return
	}
	const reversibly = "with a backup, and uninstall puts them back."
	if tools := t.found.Tools(); tools != nil {
		r.standingNote(fmt.Sprintf("Entries of %s are still in place (%d), and run beside playbook's. `playbook install --take-over` replaces them, %s",
			strings.Join(tools, " and "), len(t.found.Leftovers), reversibly))
		r.noteClone(t, "To keep its rules and skills, add `--from %s`.")
	}
	if t.originals != nil {
		r.standingNote(fmt.Sprintf("The originals that this repo was made from are still in place (%d), so some things load twice. `playbook install --take-over` sets them aside, %s",
			len(t.originals), reversibly))
	}
}

// standingNote is printed even by a run that changes nothing.
func (r *runner) standingNote(text string) {
	r.Notes = append(r.Notes, harness.Note{Kind: harness.Next, Text: text, Standing: true})
}

// noteClone names agent-playbook's clone as a source, if the user has not chosen one.
func (r *runner) noteClone(t *takeover, format string) {
	for _, clone := range t.found.Clones {
		if r.Choices.Source.Kind == source.Starter && r.request.From == nil && content.LooksLikeRepo(clone) {
			r.standingNote(fmt.Sprintf(format, r.Machine.Shell(clone)))
		}
	}
}

func (r *runner) noteTaken(t *takeover) {
	r.noteClone(t, "The starter stands in for agent-playbook's rules and skills. `playbook install --from %s` uses your clone's.")
	for _, path := range t.found.Displaced {
		r.note(harness.Next, "agent-playbook had moved your own rules to "+r.Machine.Tilde(path)+", where nothing reads them. Copy back what you still want.")
	}
	if t.found.ReadGuard && !r.Choices.ReadGuard {
		r.note(harness.Next, "agent-starter's read guard was on. `playbook install --with-read-guard` is as strict.")
	}
	for _, b := range t.changed {
		r.standingNote(r.Machine.Tilde(b.Path) + ": " + b.Label + " changed after `playbook init` made its copy, so it stays. Move the change to the repo, and remove the original.")
	}
}
