package migrate

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/migrate/ties"
	"playbook/internal/receipt"
)

// homeProfile is the one profile of a repo that is made from a home folder.
const homeProfile = "personal"

// homeOverlay is where such a repo has the rules and variables, since they may be private.
func homeOverlay(extension string) string {
	return filepath.ToSlash(content.CheckoutOverlay(homeProfile, extension))
}

// copyUserItems returns the files of a repo of the user's own items, and says in made what became of each.
func (h Home) copyUserItems(made *NewRepo, starter files) (files, error) {
	journal, _, err := h.Scope.Store().Load()
	if err != nil {
		return nil, err
	}
	found := h.findPredecessors(receipt.Choices{})
	userItems, err := h.userItems(journal.Receipt, found, nil)
	if err != nil {
		return nil, err
	}
	// One user item that stays may keep others in place, so the draft starts over until it leaves no more.
	survey := ties.NewSurvey(h.Scope.Machine, userItems)
	d := newDraft(survey)
	for survey.KeepDependants(d.left) {
		d = newDraft(survey)
	}

	made.Copied = d.copied
	made.Left = d.left
	for _, flag := range d.flags {
		made.Install += " --" + flag
	}
	made.Notes = []string{"Rules and variables are in " + homeOverlay(content.RulesExtension) +
		" and .local.toml, which git ignores. Move what you want to share to AGENTS.md and playbook.toml."}
	for _, tool := range found.tools() {
		made.Notes = append(made.Notes, "What "+tool+" installed was not copied, and --take-over sets it aside too.")
	}
	return d.files, d.finish(starter)
}

// draft is a rules repo that is being filled with user items.
type draft struct {
	survey *ties.Survey
	copied []harness.UserItem
	left   []harness.UserItem
	flags  []string // that the install needs

	files     files
	originals originalsList
	rules     []harness.UserItem
	env       map[string]string
	hooks     map[string]*hookTable
	// An item may clash with an earlier one by the name that it declares, or by its name in the repo.
	byDeclaredName, byName map[item]harness.UserItem
}

type item struct {
	part claim.Part
	name string
}

// newDraft copies each user item that has no reason to stay so far.
func newDraft(survey *ties.Survey) *draft {
	d := &draft{
		survey:         survey,
		files:          files{},
		originals:      originalsList{Profile: homeProfile},
		env:            map[string]string{},
		hooks:          map[string]*hookTable{},
		byDeclaredName: map[item]harness.UserItem{},
		byName:         map[item]harness.UserItem{},
	}
	for _, b := range survey.Items {
		if b.WhyNotCopied == "" {
			b.Name, b.WhyNotCopied = d.add(b)
		}
		if b.WhyNotCopied != "" {
			d.left = append(d.left, b)
			continue
		}
		d.copied = append(d.copied, b)
		d.originals.add(survey.Machine, b)
		if b.NeedsFlag != "" {
			d.flags = appendNew(d.flags, b.NeedsFlag)
		}
	}
	return d
}

// add puts a user item in the repo and returns its name there, or says why it stays.
func (d *draft) add(b harness.UserItem) (name, whyNot string) {
	switch b.Part {
	case claim.Rules:
		d.rules = append(d.rules, b)
		return "", ""
	case claim.Hooks:
		return d.addHook(b)
	}
	declared := item{b.Part, ties.DeclaredName(b)}
	first, taken := d.byDeclaredName[declared]
	if taken && meansSame(first, b) {
		return first.Name, ""
	}
	if !taken {
		first, taken = d.byName[item{b.Part, b.Name}]
	}
	if taken {
		return "", "the repo has another of that name, from " + d.survey.Machine.Tilde(first.Path)
	}
	d.byDeclaredName[declared] = b
	d.byName[item{b.Part, b.Name}] = b
	if b.Part == claim.Env {
		d.env[b.Name] = b.Text
	} else {
		d.files[content.ItemPath(b.Part, b.Name)] = b.Node
	}
	return b.Name, ""
}

// meansSame compares two harnesses' versions of an item: a folder by its files, and anything else by its Text,
// which does not depend on the harness's format.
func meansSame(a, b harness.UserItem) bool {
	if a.Node.Type == fsutil.Folder {
		return a.Digest == b.Digest
	}
	return a.Text == b.Text
}

// finish adds the files that hold the rules, the settings and the list of originals.
func (d *draft) finish(starter files) error {
	hooks, hooksErr := toml.Marshal(map[string]map[string]*hookTable{"hooks": d.hooks})
	env, envErr := toml.Marshal(map[string]map[string]string{"env": d.env})
	originals, originalsErr := toml.Marshal(d.originals)

	settings := starter["playbook.toml"].Content
	if len(d.hooks) > 0 {
		settings = slices.Concat(settings, bytes.TrimPrefix(hooks, []byte("[hooks]")))
	}
	const caches = "# Python writes these beside the scripts that it imports\n__pycache__/\n"
	d.files[".gitignore"] = fsutil.NewFile(slices.Concat(starter[".gitignore"].Content, []byte(caches)), 0o666)
	d.files["playbook.toml"] = fsutil.NewFile(settings, 0o666)
	d.files["AGENTS.md"] = fsutil.NewFile(nil, 0o666)
	d.files["profiles/"+homeProfile+content.RulesExtension] = fsutil.NewFile(nil, 0o666)

	rules := joinRules(d.survey.Machine, d.rules)
	d.files[homeOverlay(content.RulesExtension)] = fsutil.NewFile([]byte(rules), 0o600)
	d.files[homeOverlay(content.SettingsExtension)] = fsutil.NewFile(env, 0o600)
	d.files[originalsFile] = fsutil.NewFile(originals, 0o600)
	return errors.Join(hooksErr, envErr, originalsErr)
}
