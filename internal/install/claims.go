package install

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"playbook/hooks"
	"playbook/internal/backup"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/migrate"
	"playbook/internal/plan"
	"playbook/internal/source"
)

// planInput is what an install and an uninstall have in common.
func (r *runner) planInput() plan.Input {
	p := r.installer
	own := p.Own()
	var checkouts []string
	for _, spec := range slices.Compact([]source.Spec{r.Choices.Source, r.Old.Source}) {
		if spec.Kind == source.Directory {
			checkouts = append(checkouts, spec.Location)
		}
	}
	in := plan.Input{
		Receipt:       r.Old,
		Choices:       r.Choices,
		Store:         p.Store(),
		Block:         p.Block(),
		Force:         r.request.Force,
		OwnDirs:       []string{string(own), string(p.Generated())},
		StateDir:      string(own),
		KeptDir:       own.Kept(),
		FindInBackups: func(name string) fsutil.Node { return backup.FindOriginal(own, name) },
		Refusal:       p.Refusal(checkouts...),
	}
	if p.Links() {
		in.LinkedDir = own.Current()
		in.RepoDir = r.Tree.Dir
	}
	return in
}

// planInstall asks every chosen harness for its claims, and plans them.
func (r *runner) planInstall() error {
	if err := r.planClaims(nil); err != nil {
		return err
	}
	// One harness may read another's skills, so it has to be asked again when those change hands.
	if swapped := swappedSkills(r.Plan); len(swapped) > 0 {
		return r.planClaims(swapped)
	}
	return nil
}

// swappedSkills has the path of each skill that a plan takes from the user or gives back, and whether a skill of the
// user's is there afterwards.
func swappedSkills(p *plan.Plan) map[string]bool {
	swapped := map[string]bool{}
	restored := map[string]string{} // by the path that is written
	for _, change := range p.Changes {
		if change.Part != claim.Skills {
			continue
		}
		switch change.Verb {
		case plan.Replace:
			swapped[change.Path] = false
		case plan.Restore:
			swapped[change.Path] = false
			restored[filepath.Join(fsutil.Real(filepath.Dir(change.Path)), filepath.Base(change.Path))] = change.Path
		}
	}
	for _, write := range p.Writes {
		if path, back := restored[write.Path]; back {
			swapped[path] = harness.IsSkill(write.Path, write.After)
		}
	}
	return swapped
}

func (r *runner) planClaims(swapped map[string]bool) error {
	in := r.planInput()
	run := r.harnessRun(&in, swapped)
	takeover := &migrate.Takeover{
		Home:        r.installer.Home(),
		Run:         run,
		Old:         r.Old,
		Choices:     r.Choices,
		RepoDir:     r.Tree.Dir,
		Asked:       r.request.TakeOver,
		Installing:  r.request.Action == Install,
		SourceNamed: r.request.From != nil,
	}
	if err := r.steps.survey(takeover); err != nil {
		return err
	}
	var err error
	r.Setups, err = takeover.Decide(&in, func() ([]*harness.Setup, error) { return r.gather(run) })
	if err != nil {
		return err
	}

	r.Notes = slices.Clone(r.leftOut)
	r.noteFlaws(run.Parts)
	for _, setup := range r.Setups {
		r.Notes = append(r.Notes, setup.Notes...)
	}
	in.Claims, err = r.steps.ownClaims(r, run.Parts)
	if err != nil {
		return err
	}
	r.noteSkipped(run.Parts)
	r.noteChoices()
	r.Notes = append(r.Notes, takeover.Notes()...)

	r.Choices.CheckoutOverlays = takeover.CheckoutOverlays
	r.Choices.Exported = run.Exported
	r.Choices.SkippedHash = digestOfSkipped(r.Notes)
	in.Choices = r.Choices
	in.Places = r.installer.places(r.installer.chosen(r.Choices), r.Choices)
	for _, setup := range r.Setups {
		in.Claims = append(in.Claims, setup.Claims...)
	}
	r.Plan, err = plan.Build(in)
	if err != nil {
		return err
	}
	r.noteRules(run.Parts)
	r.steps.notePlan(r)
	return nil
}

// harnessRun is what the adapters are given. Their previews see in as it is at the time.
func (r *runner) harnessRun(in *plan.Input, swapped map[string]bool) *harness.Run {
	return &harness.Run{
		Playbook:            r.Playbook,
		Records:             r.Old.Live(),
		AllRecords:          r.Old.Records,
		Block:               in.Block,
		Parts:               r.installer.Parts(r.Choices),
		Options:             r.request.Options,
		Exported:            slices.Clone(r.Old.Exported),
		Interrupted:         r.Interrupted,
		SkillsChangingHands: swapped,
		WhyRefused:          in.Refusal,
		Preview: func(claims []claim.Claim, path string) ([]byte, error) {
			trial := *in
			trial.Claims = claims
			return plan.ContentAfter(trial, path)
		},
	}
}

// gather asks each chosen harness for its claims.
func (r *runner) gather(run *harness.Run) (setups []*harness.Setup, err error) {
	run.StartOver()
	for _, adapter := range r.installer.chosen(r.Choices) {
		setup, err := harness.Gather(adapter, r.installer.Locate(adapter, r.Choices), run)
		if err != nil {
			return nil, err
		}
		setups = append(setups, setup)
	}
	r.steps.dropRepeats(setups)
	return setups, nil
}

// ownClaim claims a file that can only be playbook's.
func ownClaim(path string, node fsutil.Node) claim.Claim {
	c := claim.ForEntry("", path, node)
	c.Ours = true
	return c
}

// policy is the guards' settings, as far as they are the same in any scope.
func (r *runner) policy(parts []claim.Part, permissions []content.Permission) hooks.Policy {
	policy := r.Playbook.Policy()
	if r.Choices.ReadGuard {
		policy.Guards.ReadFirst.Strict = true
	}
	for _, permission := range permissions {
		if pattern := permission.DeniedCommand(); pattern != "" && slices.Contains(parts, claim.Permissions) {
			policy.DeniedCommands = append(policy.DeniedCommands, pattern)
		}
	}
	return policy
}

func encodePolicy(policy hooks.Policy) ([]byte, error) {
	text, err := json.MarshalIndent(policy, "", "  ")
	return append(text, '\n'), err
}
