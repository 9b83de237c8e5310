package install

import (
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/harness"
	"playbook/internal/migrate"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// scopeSteps are the steps that differ between a user's install and a project's, in the order of a run.
type scopeSteps interface {
	// vetReceipt refuses a receipt, or a folder for one, that cannot be trusted.
	vetReceipt(old receipt.Receipt) error
	// keepScopesApart keeps the run from changing another scope's install. It may take records out of r.Old.
	keepScopesApart(r *runner) error

	// chooseSource enters in next the source that the request names, and where the overlays are.
	chooseSource(request Request, next *receipt.Choices) error
	// chooseHarnesses sets r.Choices.Folders.
	chooseHarnesses(r *runner) error
	// rememberedFolder is the user-level folder in which a harness was set up.
	// A project has none, whatever its committed receipt says.
	rememberedFolder(choices receipt.Choices, harnessName string) receipt.Folder

	// commitOf is what the receipt records as the version of a source.
	commitOf(spec source.Spec, tree source.Tree) (string, error)
	// compose reads the rules repo in dir.
	compose(dir string, choices receipt.Choices) (*content.Playbook, error)

	// survey looks for what a take-over could set aside.
	survey(takeover *migrate.Takeover) error
	// dropRepeats takes out the claims that would give one harness the rules twice.
	dropRepeats(setups []*harness.Setup)
	// ownClaims claims playbook's own files, which the harnesses' entries lead to.
	ownClaims(r *runner, parts []claim.Part) ([]claim.Claim, error)
	// notePlan adds the notes about a finished plan.
	notePlan(r *runner)

	// adjustUninstall takes other installs' places out of in, and adds what is known to be ours without a receipt.
	adjustUninstall(r *runner, in *plan.Input)
	// finishUninstall removes what the receipt does not list.
	finishUninstall(r *runner)
}

// steps picks the scope's steps. Elsewhere a run asks the Scope only for its paths, and what it links and takes.
func (p *Installer) steps() scopeSteps {
	if p.Shared() {
		return projectSteps{p}
	}
	return userSteps{p}
}
