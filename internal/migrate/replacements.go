package migrate

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/plan"
	"playbook/internal/source"
)

// An original is set aside only for as long as the rules repo gives something in its place.

// unreplaced finds the originals whose replacements this run takes away.
func (t *Takeover) unreplaced(in *plan.Input, setups []*harness.Setup) map[plan.TakenOver]bool {
	originals := map[plan.TakenOver]bool{}
	for _, original := range plan.ListTakenOver(in.Receipt.SetAside, in.KeptDir) {
		if !t.replaces(original, setups) {
			originals[original] = true
		}
	}
	return originals
}

// returningRules is the text of the user's rules that comes back, by the path of its file.
func returningRules(originals map[plan.TakenOver]bool) map[string]string {
	texts := map[string]string{}
	for original := range originals {
		if original.ReplacedBy.Part == claim.Rules {
			texts[original.Path] += original.Text + "\n"
		}
	}
	return texts
}

// replaces reports whether this run still installs what stands in for an original.
func (t *Takeover) replaces(original plan.TakenOver, setups []*harness.Setup) bool {
	item := original.ReplacedBy
	setup := delivering(setups, original.Owner, item.Part, item.Name)
	if item.Lost || setup == nil {
		return false
	}
	// Rules and variables start out in an overlay, which a profile or a clone of the same repo may lack.
	inOverlay := item.Part == claim.Rules || item.Part == claim.Env
	if t.inSameRepo() && (!inOverlay || t.hasSameLayers()) {
		return true
	}
	// An item that only has the same name is no replacement.
	return t.deliversSame(setup, original)
}

// inSameRepo also holds for a checkout that was moved, which has init's list of originals in it.
func (t *Takeover) inSameRepo() bool {
	now := t.Choices.Source
	before := t.Old.Source
	moved := now.Kind == source.Directory && before.Kind == source.Directory && !fsutil.Exists(before.Location)
	return now.SameRepo(before) || moved && fsutil.Exists(filepath.Join(t.RepoDir, originalsFile))
}

// hasSameLayers reports whether the profile is the same as in the last run, and has lost none of its overlays.
func (t *Takeover) hasSameLayers() bool {
	before := t.Old.CheckoutOverlays
	if t.hasOldReceipt() {
		// It does not list them, so those that init writes must be there.
		before = []string{
			filepath.Base(homeOverlay(content.RulesExtension)),
			filepath.Base(homeOverlay(content.SettingsExtension)),
		}
	}
	gone := func(name string) bool { return !slices.Contains(t.CheckoutOverlays, name) }
	return t.Choices.Profile == t.Old.Profile && !slices.ContainsFunc(before, gone)
}

func (t *Takeover) findOverlays() (names []string) {
	if t.Choices.Source.Kind != source.Directory || t.Choices.Profile == "" {
		return nil
	}
	for _, extension := range []string{content.RulesExtension, content.SettingsExtension} {
		file := content.CheckoutOverlay(t.Choices.Profile, extension)
		if fsutil.Exists(filepath.Join(t.RepoDir, file)) {
			names = append(names, filepath.Base(file))
		}
	}
	return names
}

// deliversSame compares the repo's item with the original, or with the replacement that was installed until now.
func (t *Takeover) deliversSame(setup *harness.Setup, original plan.TakenOver) bool {
	item := original.ReplacedBy
	switch item.Part {
	case claim.Rules:
		return hasEveryLine(t.Run.Playbook.Rules, rulesOf(original))
	case claim.Env:
		var value string
		return json.Unmarshal([]byte(original.Text), &value) == nil && value == t.Run.Playbook.Env[item.Name]
	}
	path := content.ItemPath(item.Part, item.Name)
	if path == "" {
		return slices.ContainsFunc(setup.Claims, func(c claim.Claim) bool {
			return c.Installs(item.Part, item.Name) && setup.Recorded(c)
		})
	}
	offered := filepath.Join(t.RepoDir, path)
	installed := filepath.Join(t.Home.Scope.Own().Current(), path)
	return fsutil.SameContent(offered, original.KeptPath) || fsutil.SameContent(offered, installed)
}

func rulesOf(original plan.TakenOver) string {
	if original.KeptPath == "" {
		return original.Text
	}
	text, _ := content.ReadText(original.KeptPath) // With no text, it counts as not replaced.
	return string(text)
}

func hasEveryLine(rules, original string) bool {
	for line := range strings.Lines(original) {
		if !strings.Contains(rules, strings.TrimSpace(line)) {
			return false
		}
	}
	return original != ""
}
