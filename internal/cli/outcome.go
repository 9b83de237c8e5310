package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/credential"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/plan"
	"playbook/internal/source"
)

// runReport is the result of install, sync, diff or uninstall.
type runReport struct {
	Action     install.Action   `json:"action"`
	DryRun     bool             `json:"dry_run"`
	Source     source.Spec      `json:"source,omitzero"`
	Commit     string           `json:"commit,omitempty"`
	Profile    string           `json:"profile,omitempty"`
	Harnesses  []string         `json:"harnesses"`
	Changes    []plan.Change    `json:"changes"`
	Kept       []plan.LeftAlone `json:"kept"`
	Notes      []harness.Note   `json:"notes"`
	Backup     string           `json:"backup,omitempty"`
	SavedEdits []string         `json:"rescued,omitempty"`
	// NeedsYes lists the files of a new commit that go beyond Markdown text.
	NeedsYes []string `json:"needs_yes,omitempty"`

	installer *install.Installer
	outcome   *install.Outcome
	realHome  string
}

func newRunReport(p *install.Installer, request install.Request, outcome *install.Outcome) runReport {
	r := runReport{
		Action:     request.Action,
		DryRun:     request.DryRun,
		Source:     outcome.Choices.Source,
		Commit:     outcome.Choices.Commit,
		Profile:    outcome.Choices.Profile,
		Harnesses:  []string{},
		Changes:    orEmpty(outcome.Plan.Changes),
		Kept:       orEmpty(outcome.Plan.LeftAlone),
		Notes:      orEmpty(outcome.Notes),
		Backup:     outcome.Backup,
		SavedEdits: outcome.SavedEdits,
		installer:  p,
		outcome:    outcome,
		realHome:   fsutil.Real(p.Machine.Home),
	}
	for _, setup := range outcome.Setups {
		r.Harnesses = append(r.Harnesses, setup.Identity.Name)
	}
	for i, change := range r.Changes {
		if change.Command != "" {
			r.Changes[i].Command = credential.Mask(change.Command)
		}
	}
	for _, change := range outcome.Review {
		r.NeedsYes = append(r.NeedsYes, change.Path)
	}
	return r
}

// show spells a path of a plan, whose links are resolved, with ~ also where the home folder is a link.
func (r runReport) show(path string) string {
	if rest, inside := fsutil.Within(r.realHome, path); inside && !r.installer.Shared() {
		path = filepath.Join(r.installer.Machine.Home, rest)
	}
	return oneLine(r.installer.Show(path))
}

func (r runReport) name(path, label string) string {
	if label == "" {
		return r.show(path)
	}
	return r.show(path) + ": " + oneLine(label)
}

func (r runReport) keptLines() (lines []string) {
	for _, kept := range r.Kept {
		lines = append(lines, r.name(kept.Path, kept.Label)+" ("+kept.Reason+")")
	}
	return lines
}

// printRun prints a headline, the changes of each harness and then of playbook itself, and the remarks.
func (a *app) printRun(w io.Writer, r runReport) {
	fmt.Fprintln(w, r.headline())
	var owners []string
	for _, adapter := range a.adapters {
		owners = append(owners, adapter.Name)
	}
	for _, change := range r.Changes { // A receipt may name a harness that this program does not know.
		if change.Owner != "" && !slices.Contains(owners, change.Owner) {
			owners = append(owners, change.Owner)
		}
	}
	for _, owner := range append(owners, "") {
		a.printSection(w, a.titleOf(owner), a.changeLines(r, owner))
	}
	if len(r.Changes) == 0 && r.Action != install.Uninstall {
		r.Kept = nil // The headline has them.
	}
	a.printRemarks(w, r)
}

func (r runReport) headline() string {
	if r.Action == install.Uninstall {
		return r.uninstallHeadline()
	}
	what := describeInstall(r.installer.Machine, r.Profile, r.Source, r.Commit)
	switch {
	case len(r.Changes) == 0:
		return "Up to date: " + what + "." + r.keptInShort()
	case r.DryRun:
		return "Would " + string(r.Action) + " " + what + ":"
	case r.Action == install.Sync:
		return "Synced " + what + "."
	}
	return "Installed " + what + "."
}

func (r runReport) uninstallHeadline() string {
	switch {
	case len(r.Changes) == 0 && !r.outcome.Unfinished && !r.outcome.Old.Installed():
		return "Nothing is installed."
	case r.DryRun:
		return "Would uninstall:"
	case r.outcome.Unfinished:
		return "Uninstalled in part."
	}
	return "Uninstalled."
}

func (r runReport) keptInShort() string {
	kept := r.keptLines()
	if len(kept) == 0 {
		return ""
	}
	if more := len(kept) - longRun; more > 0 {
		kept = append(kept[:longRun], fmt.Sprintf("and %d more", more))
	}
	return " Kept as yours: " + strings.Join(kept, "; ") + "."
}

// printRemarks prints what follows the changes: what was kept or skipped, where the backup is, and what to do next.
func (a *app) printRemarks(w io.Writer, r runReport) {
	notes := r.outcome.News()
	for i, note := range notes {
		if note.Owner != "" && note.Kind != harness.Next {
			notes[i].Text = a.titleOf(note.Owner) + ": " + note.Text
		}
	}
	info := noteLines(notes, harness.Info)
	for _, path := range r.SavedEdits {
		info = append(info, "Files of the old snapshot had been edited. The edited copy is in "+r.show(path)+".")
	}
	if r.Backup != "" {
		info = append(info, "Your files as they were: "+r.show(r.Backup))
	}
	a.printSection(w, "Kept as yours", r.keptLines())
	a.printSection(w, "Skipped", noteLines(notes, harness.Skipped))
	a.printSection(w, "Notes", info)
	a.printSection(w, "Next", append(noteLines(notes, harness.Next), r.nextSteps()...))
}

func noteLines(notes []harness.Note, kind harness.NoteKind) (lines []string) {
	for _, note := range notes {
		if note.Kind == kind {
			lines = append(lines, oneLine(note.Text))
		}
	}
	return lines
}

func (r runReport) nextSteps() (steps []string) {
	if r.Action == install.Uninstall {
		return nil
	}
	if slices.ContainsFunc(r.Kept, func(kept plan.LeftAlone) bool { return !kept.Refused && !kept.Unsure }) {
		steps = append(steps, "--force replaces what was kept, and uninstall puts it back.")
	}
	cameBack := slices.ContainsFunc(r.Changes, func(change plan.Change) bool { return change.CameBack })
	if overlays := r.outcome.Choices.Overlays; cameBack && overlays != "" {
		overlay := filepath.Join(overlays, content.EveryProfileOverlay+content.SettingsExtension)
		steps = append(steps, "Some of what goes had been removed before, and had come back."+
			" If you want it, put it in an overlay: "+r.show(overlay)+".")
	}
	if r.DryRun && r.NeedsYes != nil {
		files := oneLine(strings.Join(r.NeedsYes, ", "))
		steps = append(steps, "The new commit changes more than text, so it will need a yes: "+files+".")
	}
	changed := !r.DryRun && len(r.Changes) > 0
	switch {
	case changed && r.installer.Shared():
		steps = append(steps, "Commit these files; `playbook diff --project --exit-code` checks them in CI.")
	case changed && r.Action == install.Install:
		steps = append(steps, "Start a new session in your agent. `playbook doctor` checks that it all works.")
	}
	return steps
}
