package install

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/markdown"
	"playbook/internal/plan"
	"playbook/internal/preview"
	"playbook/internal/source"
)

// noteSetups starts the notes afresh, with those about the harnesses.
func (r *runner) noteSetups(parts []claim.Part) {
	r.Notes = slices.Clone(r.leftOut)
	r.noteFlaws(parts)
	for _, setup := range r.Setups {
		r.Notes = append(r.Notes, setup.Notes...)
	}
}

// noteFlaws names what would be installed and yet do nothing, such as a hook whose script cannot start.
func (r *runner) noteFlaws(parts []claim.Part) {
	findings := harness.CheckScripts(r.Playbook, r.Playbook.Dir)
	for _, adapter := range r.installer.chosen(r.Choices) {
		if adapter.CheckRepo != nil {
			findings = append(findings, adapter.CheckRepo(r.Playbook)...)
		}
	}
	for _, finding := range findings {
		if finding.Level == harness.Broken && (finding.Check != "hook" || slices.Contains(parts, claim.Hooks)) {
			flaw := fault.New("%s. %s", finding.Text, finding.Fix).In(finding.File).At(finding.Line, 0)
			r.note(harness.Skipped, "%s", r.Playbook.Shorten(flaw.Error()))
		}
	}
}

// noteSkipped names what the rules repo has and no harness gets.
func (r *runner) noteSkipped(parts []claim.Part) {
	for _, text := range r.Playbook.Skipped() {
		r.note(harness.Skipped, "%s", text)
	}
	count := len(r.Playbook.Instincts)
	if count == 0 || !slices.Contains(parts, claim.Instincts) {
		return
	}
	var takers []string
	for _, adapter := range r.installer.Adapters {
		if !adapter.Takes(claim.Instincts) {
			continue
		}
		if _, chosen := r.Choices.Folders[adapter.Name]; chosen {
			return
		}
		takers = append(takers, adapter.Title)
	}
	const text = "instincts (%d): they need %s, which is not set up here"
	r.note(harness.Skipped, text, count, strings.Join(takers, " or "))
}

// noteChoices points out what the user may not have meant by an install.
func (r *runner) noteChoices() {
	if r.request.Action != Install {
		return
	}
	if r.request.Profile == nil && r.Choices.Profile == "" && r.Playbook.Profiles != nil {
		profiles := strings.Join(r.Playbook.Profiles, ", ")
		r.note(harness.Next, "No profile is in use. Add one with %s: %s.", r.scope.Command("install PROFILE"), profiles)
	}
	here, _ := os.Getwd()
	if r.request.From == nil && r.Choices.Source.Kind == source.Starter && content.LooksLikeRepo(here) {
		r.note(harness.Next, "This folder looks like a rules repo. "+
			"To install it in place of the starter, add `--from .`.")
	}
}

// noteRules says which rules a run puts in, so that the wrong ones do not go unnoticed.
func (r *runner) noteRules(parts []claim.Part) {
	rules := r.Playbook.Rules
	written := slices.ContainsFunc(r.Plan.Changes, func(c plan.Change) bool { return c.Path == r.scope.RulesFile() })
	if rules == "" || !written || !slices.Contains(parts, claim.Rules) {
		return
	}
	size := fmt.Sprintf("%d bytes", len(rules))
	if len(rules) >= 1000 {
		size = fmt.Sprintf("%.1f KB", float64(len(rules))/1000)
	}
	r.note(harness.Info, "The rules are %s, and start with: %.80s", size, preview.Mask(markdown.Title(rules)))
}
