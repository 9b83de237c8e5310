package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/preview"
	"playbook/internal/source"
)

// longRun is the number of links or files in one folder from which they share a line.
const longRun = 4

// runReport is the result of install, sync, diff or uninstall.
type runReport struct {
	Action    install.Action `json:"action"`
	DryRun    bool           `json:"dry_run"`
	Source    source.Spec    `json:"source,omitzero"`
	Commit    string         `json:"commit,omitempty"`
	Profile   string         `json:"profile,omitempty"`
	Harnesses []string       `json:"harnesses"`
	Changes   []plan.Change  `json:"changes"`
	Kept      []plan.Kept    `json:"kept"`
	Notes     []harness.Note `json:"notes"`
	Backup    string         `json:"backup,omitempty"`
	Rescued   []string       `json:"rescued,omitempty"`
	// NeedsYes lists the files of a new commit that go beyond Markdown text.
	NeedsYes []string `json:"needs_yes,omitempty"`

	pipeline *install.Pipeline
	outcome  *install.Outcome
	realHome string
}

func newRunReport(p *install.Pipeline, request install.Request, o *install.Outcome) runReport {
	r := runReport{
		Action: request.Action, DryRun: request.DryRun, Source: o.Choices.Source, Commit: o.Choices.Commit, Profile: o.Choices.Profile,
		Harnesses: []string{}, Changes: orEmpty(o.Plan.Changes), Kept: orEmpty(o.Plan.Kept), Notes: orEmpty(o.Notes),
		Backup: o.Backup, Rescued: o.Rescued, pipeline: p, outcome: o, realHome: fsutil.Real(p.Machine.Home),
	}
	for _, setup := range o.Setups {
		r.Harnesses = append(r.Harnesses, setup.Identity.Name)
	}
	for i, change := range r.Changes {
		if change.Command != "" {
			r.Changes[i].Command = preview.MaskCredentials(change.Command)
		}
	}
	for _, change := range o.Review {
		r.NeedsYes = append(r.NeedsYes, change.Path)
	}
	return r
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func oneLine(text string) string { return strings.ReplaceAll(printable(text), "\n", " ⏎ ") }

func (r runReport) show(path string) string {
	if rest, inside := fsutil.Within(r.realHome, path); inside && !r.pipeline.Shared() {
		path = filepath.Join(r.pipeline.Machine.Home, rest)
	}
	return oneLine(r.pipeline.Scope.Show(path))
}

// describeInstall words an install as "profile work from the starter".
func describeInstall(m machine.Machine, profile string, from source.Spec, commit string) string {
	text := "the rules"
	if profile != "" {
		text = "profile " + profile
	}
	switch from.Kind {
	case source.Starter:
		text += " from the starter"
	case source.Git:
		text += fmt.Sprintf(" from %s (%.7s)", m.Tilde(from.String()), commit)
	default:
		text += " from " + m.Tilde(from.Location)
	}
	return oneLine(text)
}

func (r runReport) headline() string {
	what := describeInstall(r.pipeline.Machine, r.Profile, r.Source, r.Commit)
	switch idle := len(r.Changes) == 0; {
	case r.outcome.Unfinished && !r.DryRun:
		return "Uninstalled in part."
	case r.Action == install.Uninstall && idle && !r.outcome.Unfinished && !r.outcome.Old.Installed():
		return "Nothing is installed."
	case r.Action == install.Uninstall && r.DryRun:
		return "Would uninstall:"
	case r.Action == install.Uninstall:
		return "Uninstalled."
	case idle:
		return "Up to date: " + what + "." + r.keptInShort()
	case r.DryRun:
		return "Would " + string(r.Action) + " " + what + ":"
	case r.Action == install.Sync:
		return "Synced " + what + "."
	}
	return "Installed " + what + "."
}

func (r runReport) keptInShort() string {
	if len(r.Kept) == 0 {
		return ""
	}
	var names []string
	for _, kept := range r.Kept[:min(len(r.Kept), longRun)] {
		names = append(names, r.describeKept(kept))
	}
	if more := len(r.Kept) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return " Kept as yours: " + strings.Join(names, "; ") + "."
}

func (r runReport) describeKept(kept plan.Kept) string {
	return r.name(kept.Path, kept.Label) + " (" + kept.Reason + ")"
}

func (r runReport) name(path, label string) string {
	if label == "" {
		return r.show(path)
	}
	return r.show(path) + ": " + oneLine(label)
}

func (a *app) reportRun(p *install.Pipeline, request install.Request, outcome *install.Outcome) error {
	r := newRunReport(p, request, outcome)
	return a.report(r, func(w io.Writer) {
		fmt.Fprintln(w, r.headline())
		var owners []string
		for _, adapter := range p.Adapters {
			owners = append(owners, adapter.Name)
		}
		for _, change := range r.Changes {
			if change.Owner != "" && !slices.Contains(owners, change.Owner) {
				owners = append(owners, change.Owner)
			}
		}
		for _, owner := range append(owners, "") {
			a.printSection(w, titleOf(owner), a.changeLines(r, owner))
		}
		if len(r.Changes) == 0 && r.Action != install.Uninstall {
			r.Kept = nil // The headline has them.
		}
		a.printRemarks(w, r)
	})
}

func (a *app) printSection(w io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n  %s\n", a.paint(bold, title), strings.Join(lines, "\n  "))
	}
}

// changeLines words one owner's changes, with the links or files that come and go together in one line.
func (a *app) changeLines(r runReport, owner string) (lines []string) {
	type runKey struct {
		verb plan.Verb
		dir  string
		link bool
	}
	keyOf := func(c plan.Change) runKey { return runKey{c.Verb, filepath.Dir(c.Path), c.Link} }
	plain := func(c plan.Change) bool { return c.Label == "" && c.Saved == "" }
	runs, width := map[runKey][]string{}, len(plan.Replace)
	for _, change := range r.Changes {
		width = max(width, len(change.Verb))
		if change.Owner == owner && plain(change) {
			runs[keyOf(change)] = append(runs[keyOf(change)], filepath.Base(change.Path))
		}
	}
	for _, change := range r.Changes {
		if change.Owner != owner {
			continue
		}
		line := r.name(change.Path, change.Label)
		if names := runs[keyOf(change)]; plain(change) && len(names) >= longRun {
			if names[0] != filepath.Base(change.Path) {
				continue
			}
			noun := map[bool]string{true: "links", false: "entries"}[change.Link]
			line = fmt.Sprintf("%s: %d %s (%s, …)", r.show(filepath.Dir(change.Path)), len(names), noun, oneLine(strings.Join(names[:longRun-1], ", ")))
		}
		if change.Command != "" {
			line += ", which runs: " + oneLine(change.Command)
		}
		if change.Saved != "" {
			line += " (yours is in " + r.show(change.Saved) + ")"
		}
		lines = append(lines, a.paint(verbColour(change.Verb), fmt.Sprintf("%-*s", width, change.Verb))+" "+line)
	}
	return lines
}

func verbColour(verb plan.Verb) colour {
	switch verb {
	case plan.Add, plan.Restore:
		return green
	case plan.Remove:
		return red
	}
	return yellow
}

// printRemarks prints all that follows the changes: what was kept or skipped, where the backup is, and what to do next.
func (a *app) printRemarks(w io.Writer, r runReport) {
	var kept []string
	for _, item := range r.Kept {
		kept = append(kept, r.describeKept(item))
	}
	notes := map[harness.NoteKind][]string{}
	for _, note := range r.outcome.News() {
		if note.Owner != "" && note.Kind != harness.Next {
			note.Text = titleOf(note.Owner) + ": " + note.Text
		}
		notes[note.Kind] = append(notes[note.Kind], oneLine(note.Text))
	}
	for _, path := range r.Rescued {
		notes[harness.Info] = append(notes[harness.Info], "Files of the old snapshot had been edited. The edited copy is in "+r.show(path)+".")
	}
	if r.Backup != "" {
		notes[harness.Info] = append(notes[harness.Info], "Your files as they were: "+r.show(r.Backup))
	}
	a.printSection(w, "Kept as yours", kept)
	a.printSection(w, "Skipped", notes[harness.Skipped])
	a.printSection(w, "Notes", notes[harness.Info])
	a.printSection(w, "Next", append(notes[harness.Next], r.nextSteps()...))
}

func (r runReport) nextSteps() (steps []string) {
	if r.Action == install.Uninstall {
		return nil
	}
	if slices.ContainsFunc(r.Kept, func(kept plan.Kept) bool { return !kept.Fenced && !kept.Unsure }) {
		steps = append(steps, "--force replaces what was kept, and uninstall puts it back.")
	}
	cameBack := slices.ContainsFunc(r.Changes, func(change plan.Change) bool { return change.CameBack })
	if cameBack && !r.pipeline.Shared() {
		overlay := r.show(filepath.Join(r.outcome.Choices.Overlays, "local.toml"))
		steps = append(steps, "Some of what goes had been removed before, and had come back."+
			" If you want it, put it in an overlay: "+overlay+".")
	}
	switch {
	case r.DryRun && r.NeedsYes != nil:
		steps = append(steps, "The new commit changes more than text, so it will need a yes: "+oneLine(strings.Join(r.NeedsYes, ", "))+".")
	case r.DryRun || len(r.Changes) == 0:
	case r.pipeline.Shared():
		steps = append(steps, "Commit these files; `playbook diff --project --exit-code` checks them in CI.")
	case r.Action == install.Install:
		steps = append(steps, "Start a new session in your agent. `playbook doctor` checks that it all works.")
	}
	return steps
}
