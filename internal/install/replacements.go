package install

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/migrate/scaffold"
	"playbook/internal/plan"
	"playbook/internal/source"
)

// A takeover sets an original of the user's aside only for as long as the rules repo gives something in its place.

// orphans finds the originals whose replacements this run takes away.
func (r *runner) orphans(in plan.Input) map[plan.Original]bool {
	orphans := map[plan.Original]bool{}
	for _, original := range plan.Originals(in.Receipt.Evicted, in.KeptDir) {
		if !r.replaces(original) {
			orphans[original] = true
		}
	}
	return orphans
}

func returningRules(orphans map[plan.Original]bool) map[string]string {
	texts := map[string]string{}
	for original := range orphans {
		if original.ReplacedBy.Part == claim.Rules {
			texts[original.Path] += original.Text + "\n"
		}
	}
	return texts
}

// replaces reports whether this run still installs what stands in for an original.
func (r *runner) replaces(original plan.Original) bool {
	item := original.ReplacedBy
	at := slices.IndexFunc(r.Setups, func(s *harness.Setup) bool { return s.Identity.Name == original.Owner })
	if item.Lost || at < 0 || !r.Setups[at].Delivers(item.Part, item.Name) {
		return false
	}
	// Rules and variables start out in an overlay, which a profile or a clone of the same repo may lack.
	inOverlay := item.Part == claim.Rules || item.Part == claim.Env
	if r.inSameRepo() && (!inOverlay || r.hasSameLayers()) {
		return true
	}
	// An item that only has the same name is no replacement.
	return r.deliversSame(r.Setups[at], original)
}

// inSameRepo also holds for a checkout that was moved, which has init's list of originals in it.
func (r *runner) inSameRepo() bool {
	from := r.Choices.Source
	moved := from.Kind == source.Directory && r.Old.Source.Kind == source.Directory && !fsutil.Exists(r.Old.Source.Location)
	return from.SameRepo(r.Old.Source) || moved && fsutil.Exists(filepath.Join(r.Tree.Dir, scaffold.OriginalsFile))
}

func (r *runner) hasSameLayers() bool {
	overlays := r.Old.CheckoutOverlays
	if r.Old.Overlays == "" {
		// The receipt is from before overlays were recorded, so those that init writes must be there.
		overlays = []string{scaffold.HomeProfile + ".local.md", scaffold.HomeProfile + ".local.toml"}
	}
	gone := func(name string) bool { return !slices.Contains(r.Choices.CheckoutOverlays, name) }
	return r.Choices.Profile == r.Old.Profile && !slices.ContainsFunc(overlays, gone)
}

func (r *runner) checkoutOverlays() (names []string) {
	if r.Shared() || r.Choices.Source.Kind != source.Directory || r.Choices.Profile == "" {
		return nil
	}
	for _, extension := range []string{".md", ".toml"} {
		name := r.Choices.Profile + ".local" + extension
		if fsutil.Exists(filepath.Join(r.Tree.Dir, "profiles", name)) {
			names = append(names, name)
		}
	}
	return names
}

// deliversSame compares the repo's item with the original, or with the replacement that was installed until now.
func (r *runner) deliversSame(setup *harness.Setup, original plan.Original) bool {
	item := original.ReplacedBy
	switch item.Part {
	case claim.Rules:
		return hasEveryLine(r.Playbook.Rules, rulesOf(original))
	case claim.Env:
		var value string
		return json.Unmarshal([]byte(original.Text), &value) == nil && value == r.Playbook.Env[item.Name]
	case claim.Hooks:
		return slices.ContainsFunc(setup.Claims, func(c claim.Claim) bool {
			return c.Installs(item.Part, item.Name) && setup.Recorded(c)
		})
	}
	inRepo := filepath.Join("skills", item.Name)
	if item.Part == claim.Agents {
		inRepo = filepath.Join("agents", item.Name+".md")
	}
	next := filepath.Join(r.Tree.Dir, inRepo)
	return fsutil.SameContent(next, original.Kept) || fsutil.SameContent(next, filepath.Join(r.Own().Current(), inRepo))
}

func rulesOf(original plan.Original) string {
	if original.Kept == "" {
		return original.Text
	}
	text, _ := content.ReadText(original.Kept) // With no text, it counts as not replaced.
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
