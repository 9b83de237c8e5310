package migrate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/source"
)

// Notes tells the user what a take-over leaves for them to do, or that one is on offer.
func (t *Takeover) Notes() []harness.Note {
	notes := t.notePythonHooks()
	switch {
	case t.Asked:
		return append(notes, t.noteTaken()...)
	case t.Installing:
		return append(notes, t.noteOffer()...)
	}
	return notes
}

func next(format string, args ...any) harness.Note {
	return harness.Note{Kind: harness.Next, Text: fmt.Sprintf(format, args...)}
}

// standing is a note that is printed even by a run that changes nothing.
func standing(format string, args ...any) harness.Note {
	return harness.Note{Kind: harness.Next, Text: fmt.Sprintf(format, args...), Always: true}
}

// notePythonHooks is for a rules repo that is a clone of agent-playbook.
func (t *Takeover) notePythonHooks() []harness.Note {
	scripts := slices.DeleteFunc(slices.Clone(pythonHooks), func(name string) bool {
		return !fsutil.Exists(filepath.Join(t.RepoDir, "hooks", name))
	})
	if len(scripts) == 0 || len(t.Run.Playbook.Hooks) > 0 || !slices.Contains(t.Run.Parts, claim.Guards) {
		return nil
	}
	const opening = "The built-in guards stand in for this repo's Python hooks, which are not installed: "
	return []harness.Note{{Kind: harness.Info, Text: opening + strings.Join(scripts, ", ") + "."}}
}

func (t *Takeover) noteOffer() (notes []harness.Note) {
	const reversibly = "with a backup, and uninstall puts them back."
	if tools := t.found.tools(); tools != nil {
		const offer = "Entries of %s are still in place (%d), and run beside playbook's. " +
			"`playbook install --take-over` replaces them, " + reversibly
		notes = append(notes, standing(offer, strings.Join(tools, " and "), len(t.found.leftovers)))
		notes = append(notes, t.noteClones("To keep its rules and skills, add `--from %s`.")...)
	}
	if t.originals != nil {
		const offer = "The originals that this repo was made from are still in place (%d), " +
			"so some things load twice. `playbook install --take-over` sets them aside, " + reversibly
		notes = append(notes, standing(offer, len(t.originals)))
	}
	return notes
}

func (t *Takeover) noteTaken() []harness.Note {
	m := t.Home.Scope.Machine
	notes := t.noteClones("The starter stands in for agent-playbook's rules and skills. " +
		"`playbook install --from %s` uses your clone's.")
	for _, path := range t.found.movedRules {
		notes = append(notes, next("agent-playbook had moved your own rules to %s, where nothing reads them. "+
			"Copy back what you still want.", m.Tilde(path)))
	}
	if t.found.readGuard && !t.Choices.ReadGuard {
		notes = append(notes, next("agent-starter's read guard was on. "+
			"`playbook install --with-read-guard` is as strict."))
	}
	for _, b := range t.changed {
		notes = append(notes, standing("%s: %s changed after `playbook init` made its copy, so it stays. "+
			"Move the change to the repo, and remove the original.", m.Tilde(b.Path), b.Label))
	}
	return notes
}

// noteClones names each clone of agent-playbook as a source, if the user has not chosen one.
func (t *Takeover) noteClones(format string) (notes []harness.Note) {
	if t.SourceNamed || t.Choices.Source.Kind != source.Starter {
		return nil
	}
	for _, clone := range t.found.clones {
		if content.LooksLikeRepo(clone) {
			notes = append(notes, standing(format, t.Home.Scope.Machine.Shell(clone)))
		}
	}
	return notes
}
