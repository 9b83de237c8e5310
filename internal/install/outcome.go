package install

import (
	"fmt"
	"slices"

	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// Outcome is what a run did, or would do.
type Outcome struct {
	Old         receipt.Receipt
	Interrupted bool            // an earlier run was cut short
	Choices     receipt.Choices // none after an uninstall
	Tree        source.Tree
	Playbook    *content.Playbook
	Review      []source.Change // what the new commit changes beyond Markdown text
	Setups      []*harness.Setup
	Notes       []harness.Note
	Plan        *plan.Plan
	// WhyNoPin says why a project's pinned source could not be had.
	// Plan then lists only what differs from the receipt, as LeftAlone.
	WhyNoPin string
	// Unfinished means that an uninstall had to leave some files as they are.
	Unfinished bool
	Backup     string
	SavedEdits []string // snapshots that somebody had edited
}

func (o *Outcome) note(kind harness.NoteKind, format string, args ...any) {
	o.Notes = append(o.Notes, harness.Note{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// News lists the notes that are worth printing: a run that changes nothing does not repeat them.
func (o *Outcome) News() []harness.Note {
	return slices.DeleteFunc(slices.Clone(o.Notes), func(note harness.Note) bool { return !o.isNews(note) })
}

func (o *Outcome) isNews(note harness.Note) bool {
	changed := len(o.Plan.Changes) > 0
	switch {
	case note.Always:
		return true
	case note.OnlyIfChanged != nil:
		return slices.ContainsFunc(o.Plan.Changes, func(change plan.Change) bool {
			addsOrUpdates := change.Owner == note.Owner && change.Verb != plan.Remove
			return addsOrUpdates && slices.Contains(note.OnlyIfChanged, change.Part)
		})
	case note.Kind == harness.Skipped:
		return changed || o.Choices.SkippedHash != o.Old.SkippedHash
	}
	return changed || !o.Choices.Installed() || o.SavedEdits != nil
}

// digestOfSkipped is what the receipt keeps of the notes, to tell whether those of the next run are news.
func digestOfSkipped(notes []harness.Note) string {
	var all []byte
	for _, note := range notes {
		if note.Kind == harness.Skipped {
			all = fmt.Appendln(all, note.Owner, note.Text)
		}
	}
	if all == nil {
		return ""
	}
	return fsutil.Hash(all)
}
