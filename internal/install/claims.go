package install

import (
	"encoding/json"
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
	for _, spec := range []source.Spec{r.Choices.Source, r.Old.Source} {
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
	// One harness may read another's skills, so it has to be asked again when the plan sets one of the user's
	// aside or puts one back.
	if userSkills := userSkillsAfter(r.Plan); len(userSkills) > 0 {
		return r.planClaims(userSkills)
	}
	return nil
}

// userSkillsAfter has each path at which a plan sets a skill of the user's aside or puts one back. The value says
// whether a skill of the user's is there afterwards. For any other path, the disk has the answer.
func userSkillsAfter(p *plan.Plan) map[string]bool {
	userSkills := map[string]bool{}
	restored := map[string]string{} // by the path that is written
	for _, change := range p.Changes {
		if change.Part != claim.Skills {
			continue
		}
		switch change.Verb {
		case plan.Replace:
			userSkills[change.Path] = false
		case plan.Restore:
			userSkills[change.Path] = false
			restored[fsutil.InRealFolder(change.Path)] = change.Path
		}
	}
	for _, write := range p.Writes {
		if path, back := restored[write.Path]; back {
			userSkills[path] = harness.IsSkill(write.Path, write.After)
		}
	}
	return userSkills
}

// planClaims is one pass of planInstall. userSkills is nil for the first.
func (r *runner) planClaims(userSkills map[string]bool) (err error) {
	in := r.planInput()
	run := r.harnessRun(&in, userSkills)
	takeover := r.newTakeover(run)
	if err := r.steps.survey(takeover); err != nil {
		return err
	}
	// Decide fills in in.SetAside and in.PutBack, which the adapters see through run.
	r.Setups, err = takeover.Decide(&in, func() ([]*harness.Setup, error) { return r.gather(run) })
	if err != nil {
		return err
	}
	r.noteSetups(run.Parts)
	in.Claims, err = r.allClaims(run.Parts)
	if err != nil {
		return err
	}
	r.noteSkipped(run.Parts)
	r.noteChoices()
	r.Notes = append(r.Notes, takeover.Notes()...)

	// The receipt remembers these for the next run. Every note of kind Skipped has been made by now.
	r.Choices.CheckoutOverlays = takeover.CheckoutOverlays
	r.Choices.Exported = run.Exported
	r.Choices.SkippedHash = digestOfSkipped(r.Notes)
	return r.buildPlan(in, run.Parts)
}

func (r *runner) newTakeover(run *harness.Run) *migrate.Takeover {
	return &migrate.Takeover{
		Home:        r.installer.Home(),
		Run:         run,
		Old:         r.Old,
		Choices:     r.Choices,
		RepoDir:     r.Tree.Dir,
		Asked:       r.request.TakeOver,
		Installing:  r.request.Action == Install,
		SourceNamed: r.request.From != nil,
	}
}

// allClaims lists playbook's own files, and then what each harness gets.
func (r *runner) allClaims(parts []claim.Part) ([]claim.Claim, error) {
	own, err := r.steps.ownClaims(r, parts)
	lists := [][]claim.Claim{own}
	for _, setup := range r.Setups {
		lists = append(lists, setup.Claims)
	}
	return slices.Concat(lists...), err
}

func (r *runner) buildPlan(in plan.Input, parts []claim.Part) (err error) {
	in.Choices = r.Choices
	in.Places = r.installer.places(r.installer.chosen(r.Choices), r.Choices)
	r.Plan, err = plan.Build(in)
	if err != nil {
		return err
	}
	r.noteRules(parts)
	r.steps.notePlan(r)
	return nil
}

// harnessRun is what the adapters are given. Their previews see in as it is at the time.
func (r *runner) harnessRun(in *plan.Input, userSkills map[string]bool) *harness.Run {
	return &harness.Run{
		Playbook:        r.Playbook,
		Records:         r.Old.Live(),
		AllRecords:      r.Old.Records,
		Block:           in.Block,
		Parts:           r.installer.Parts(r.Choices),
		Options:         r.request.Options,
		Exported:        slices.Clone(r.Old.Exported),
		Interrupted:     r.Interrupted,
		UserSkillsAfter: userSkills,
		WhyRefused:      in.Refusal,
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
	if !slices.Contains(parts, claim.Permissions) {
		return policy
	}
	for _, permission := range permissions {
		if pattern := permission.DeniedCommand(); pattern != "" {
			policy.DeniedCommands = append(policy.DeniedCommands, pattern)
		}
	}
	return policy
}

func encodePolicy(policy hooks.Policy) ([]byte, error) {
	text, err := json.MarshalIndent(policy, "", "  ")
	return append(text, '\n'), err
}
