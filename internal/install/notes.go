package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/apply"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/markdown"
	"playbook/internal/plan"
	"playbook/internal/preview"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

func (r *runner) note(kind harness.NoteKind, text string) {
	r.Notes = append(r.Notes, harness.Note{Kind: kind, Text: text})
}

// noteChoices points out what the user may not have meant.
func (r *runner) noteChoices(parts []claim.Part) {
	if count := len(r.Playbook.Instincts); count > 0 && slices.Contains(parts, claim.Instincts) {
		var takers []string
		taken := false
		for _, adapter := range r.Adapters {
			if identity := adapter.Identity; adapter.Takes(claim.Instincts) {
				_, chosen := r.Choices.Folders[identity.Name]
				takers, taken = append(takers, identity.Title), taken || chosen
			}
		}
		if !taken {
			r.note(harness.Skipped, fmt.Sprintf("instincts (%d): they need %s, which is not set up here", count, strings.Join(takers, " or ")))
		}
	}
	if r.request.Action != Install {
		return
	}
	if r.request.Profile == nil && r.Choices.Profile == "" && r.Playbook.Profiles != nil {
		r.note(harness.Next, "No profile is in use. Add one with `playbook install PROFILE`: "+strings.Join(r.Playbook.Profiles, ", ")+".")
	}
	if here, _ := os.Getwd(); r.request.From == nil && r.Choices.Source.Kind == source.Starter && content.LooksLikeRepo(here) {
		r.note(harness.Next, "This folder looks like a rules repo. To install it in place of the starter, add `--from .`.")
	}
}

// flaws words what would be installed and yet do nothing, such as a hook whose script cannot start.
func (r *runner) flaws(parts []claim.Part) (texts []string) {
	findings := harness.Scripts(r.Playbook, r.Playbook.Dir)
	for _, adapter := range r.Adapters {
		_, chosen := r.Choices.Folders[adapter.Name]
		if adapter.CheckRepo != nil && chosen {
			findings = append(findings, adapter.CheckRepo(r.Playbook)...)
		}
	}
	for _, finding := range findings {
		if finding.Level == harness.Broken && (finding.Check != "hook" || slices.Contains(parts, claim.Hooks)) {
			texts = append(texts, fault.New("%s. %s", finding.Text, finding.Fix).In(finding.File).At(finding.Line, 0).Error())
		}
	}
	return texts
}

// noteRules says which rules a run puts in, so that the wrong ones do not go unnoticed.
func (r *runner) noteRules(parts []claim.Part) {
	rules := r.Playbook.Rules
	written := slices.ContainsFunc(r.Plan.Changes, func(c plan.Change) bool { return c.Path == r.Generated().Rules() })
	if rules == "" || !written || !slices.Contains(parts, claim.Rules) {
		return
	}
	size := fmt.Sprintf("%d bytes", len(rules))
	if len(rules) >= 1000 {
		size = fmt.Sprintf("%.1f KB", float64(len(rules))/1000)
	}
	r.note(harness.Info, fmt.Sprintf("The rules are %s, and start with: %.80s", size, preview.Mask(markdown.Title(rules))))
}

// withChoicesInHint completes the install command in a failed run's hint. The run's own choices were not remembered,
// so without them the command would install the earlier source, or the starter.
func (r *runner) withChoicesInHint(err error) error {
	failure, worded := errors.AsType[*fault.Error](err)
	if !worded {
		return err
	}
	const opening = "`playbook install"
	before, rest, found := strings.Cut(failure.Hint, opening)
	arguments, after, _ := strings.Cut(rest, "`")
	if !found || strings.Contains(arguments, "--from") {
		return err
	}
	namesProfile := arguments != "" && !strings.HasPrefix(arguments, " -")
	if r.request.Profile != nil && !namesProfile {
		arguments = " " + *r.request.Profile + arguments
	}
	if r.request.From != nil && r.Choices.Installed() {
		arguments += " --from " + r.Machine.Shell(cmp.Or(r.Choices.Source.Location, string(source.Starter)))
	}
	if r.request.Ref != nil && r.Choices.Source.Ref != "" {
		arguments += " --ref " + r.Machine.Shell(r.Choices.Source.Ref)
	}
	if r.request.Harnesses != nil && r.Choices.Harnesses != nil {
		arguments += " --harness " + strings.Join(r.Choices.Harnesses, ",")
	}
	arguments += partsFlag("--only", r.request.Only) + partsFlag("--skip", r.request.Skip)
	if !strings.Contains(arguments, "--project") {
		arguments += r.Flag()
	}
	failure.Hint = before + opening + arguments + "`" + after
	return err
}

func partsFlag(flag string, parts []string) string {
	if parts == nil {
		return ""
	}
	return " " + flag + " " + strings.ReplaceAll(strings.Join(parts, ","), " ", "")
}

// noteUninstall names what an uninstall leaves on purpose.
func (r *runner) noteUninstall() {
	if slices.ContainsFunc(r.Old.Live(), func(record receipt.Record) bool { return record.Part == claim.Guards }) {
		r.note(harness.Info, "Ledgers that the guards wrote in your projects (.harness/ledger.jsonl) remain.")
	}
	if r.request.DryRun {
		return
	}
	if r.purged {
		r.note(harness.Info, "The backups were removed.")
	}
	kept, _ := os.ReadDir(r.Own().Kept())
	for _, entry := range slices.DeleteFunc(kept, func(entry os.DirEntry) bool { return entry.Name() == apply.IgnoreName }) {
		r.note(harness.Info, "A version of yours remains in "+r.Machine.Tilde(filepath.Join(r.Own().Kept(), entry.Name()))+".")
	}
	if fsutil.Exists(r.Own().Backups()) && len(r.Plan.Changes) > 0 {
		r.note(harness.Next, "The backups remain in "+r.Machine.Tilde(r.Own().Backups())+"; `playbook uninstall"+r.Flag()+" --purge` removes them.")
	}
}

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

// News lists the notes that are worth printing: a run that changes nothing does not repeat them.
func (o *Outcome) News() []harness.Note {
	changed := len(o.Plan.Changes) > 0
	return slices.DeleteFunc(slices.Clone(o.Notes), func(note harness.Note) bool {
		switch {
		case note.Standing:
			return false
		case note.After != nil:
			return !slices.ContainsFunc(o.Plan.Changes, func(change plan.Change) bool {
				return change.Owner == note.Owner && change.Verb != plan.Remove && slices.Contains(note.After, change.Part)
			})
		case note.Kind == harness.Skipped:
			return !changed && o.Choices.Told == o.Old.Told
		}
		return !changed && o.Choices.Installed() && o.Rescued == nil
	})
}
