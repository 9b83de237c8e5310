package install

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/apply"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// planInput is what an install and an uninstall have in common.
func (r *runner) planInput() plan.Input {
	in := plan.Input{
		Receipt: r.Old, Choices: r.Choices, Store: r.Store(), Block: r.Block(), Force: r.request.Force,
		OwnDirs: []string{string(r.Own()), string(r.Generated())}, StateDir: string(r.Own()), KeptDir: r.Own().Kept(),
	}
	in.GivenBack = func(name string) fsutil.Node { return apply.GivenBack(r.Own(), name) }
	if !r.Shared() {
		in.LinkedDir = r.Own().Current()
		in.RepoDir = r.Tree.Dir
	}
	var checkouts []string
	for _, spec := range []source.Spec{r.Choices.Source, r.Old.Source} {
		if spec.Kind == source.Directory && (checkouts == nil || spec != r.Choices.Source) {
			checkouts = append(checkouts, spec.Location)
		}
	}
	in.Fence = r.Refusal(checkouts...)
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

// swappedSkills is harness.Run.Swapped for a plan.
func swappedSkills(p *plan.Plan) map[string]bool {
	swapped, restored := map[string]bool{}, map[string]string{}
	for _, change := range p.Changes {
		if change.Part == claim.Skills && (change.Verb == plan.Replace || change.Verb == plan.Restore) {
			swapped[change.Path] = false
			if change.Verb == plan.Restore {
				restored[filepath.Join(fsutil.Real(filepath.Dir(change.Path)), filepath.Base(change.Path))] = change.Path
			}
		}
	}
	for _, write := range p.Writes {
		if path, back := restored[write.Path]; back {
			swapped[path] = harness.IsSkill(write.Path, write.After)
		}
	}
	return swapped
}

func (r *runner) planClaims(swapped map[string]bool) (err error) {
	in := r.planInput()
	shared := &harness.Run{
		Playbook: r.Playbook, Records: r.Old.Live(), EverRecorded: r.Old.Records,
		Block: r.Block(), Parts: r.Parts(r.Choices),
		Options: r.request.Options, Exported: slices.Clone(r.Old.Exported), Interrupted: r.Interrupted, Swapped: swapped, Fence: in.Fence,
		Preview: func(claims []claim.Claim, path string) ([]byte, error) {
			part := in
			part.Claims = claims
			return plan.Content(part, path)
		},
	}
	in.Receipt.Evicted = r.withReplacements(in.Receipt.Evicted)
	takeover, err := r.survey(shared.Parts)
	if err != nil {
		return err
	}
	for again := true; again; again = r.spare(takeover) {
		in.Evictions = r.evictions(takeover)
		shared.Evictions = in.Evictions
		if err := r.gather(shared); err != nil {
			return err
		}
	}
	in.Orphans = r.orphans(in)
	if len(in.Orphans) > 0 {
		// The harnesses are asked again, since the originals change what their files hold.
		shared.ReturningRules = returningRules(in.Orphans)
		if err := r.gather(shared); err != nil {
			return err
		}
	}
	own, err := r.ownClaims(shared.Parts)
	if err != nil {
		return err
	}
	for _, text := range r.Playbook.Skipped() {
		r.note(harness.Skipped, text)
	}
	r.noteChoices(shared.Parts)
	r.noteTakeover(takeover, shared.Parts)
	r.Choices.Exported, r.Choices.Told = shared.Exported, digestOfSkipped(r.Notes)
	claims := [][]claim.Claim{own}
	for _, setup := range r.Setups {
		claims = append(claims, setup.Claims)
	}
	in.Choices, in.Claims, in.Places = r.Choices, slices.Concat(claims...), r.places(r.Choices, false)
	if r.Plan, err = plan.Build(in); err != nil {
		return err
	}
	r.noteRules(shared.Parts)
	if r.Shared() {
		r.noteIgnored()
	}
	return nil
}

func (r *runner) gather(shared *harness.Run) error {
	shared.StartOver()
	r.Setups = nil
	r.Notes = slices.Clone(r.taken)
	for _, flaw := range r.flaws(shared.Parts) {
		r.note(harness.Skipped, strings.ReplaceAll(flaw, r.Playbook.Dir+string(filepath.Separator), ""))
	}
	for _, adapter := range r.Adapters {
		if _, chosen := r.Choices.Folders[adapter.Name]; chosen {
			setup, err := harness.Gather(adapter, r.Locate(adapter, r.Choices), shared)
			if err != nil {
				return err
			}
			r.Setups, r.Notes = append(r.Setups, setup), append(r.Notes, setup.Notes...)
		}
	}
	if !r.Shared() {
		harness.DropRepeatedImports(r.Setups)
	}
	return nil
}

// ownClaims are the files that the harnesses' entries lead to.
func (r *runner) ownClaims(parts []claim.Part) (claims []claim.Claim, err error) {
	folder, mode := r.Generated(), r.FileMode()
	add := func(path string, node fsutil.Node, generated bool) {
		c := claim.ForEntry("", path, node)
		c.Ours, c.Force = true, generated
		claims = append(claims, c)
	}
	policy, err := r.policy(parts)
	if err != nil {
		return nil, err
	}
	add(folder.Policy(), fsutil.NewFile(policy, mode), !r.Shared())
	add(folder.Rules(), fsutil.NewFile([]byte(r.Playbook.Rules), mode), false)
	if !r.Shared() {
		add(folder.Current(), fsutil.NewLink(r.stableDir), true)
		add(folder.Ignore(), fsutil.NewFile([]byte("*\n"), mode), true)
		add(folder.Binary(), fsutil.Node{Type: fsutil.Program, Target: r.Program}, true)
		return append(claims, r.ownerMarks()...), nil
	}
	copies := r.Scope.Repo()
	called := r.Playbook.CalledEntries(parts...)
	if len(called) > 0 {
		// A script that git checked out with CRLF would not start.
		add(filepath.Join(copies, ".gitattributes"), fsutil.NewFile([]byte("* text=auto eol=lf\n"), mode), false)
	}
	for _, name := range called {
		node, err := r.Playbook.Copy(name)
		if err != nil {
			return nil, err
		}
		if node.Type != fsutil.Absent {
			add(filepath.Join(copies, name), node, false)
		}
	}
	return claims, nil
}

// composeInput reads a rules repo as others may see it: with no overlay.
func (p *Pipeline) composeInput(dir string, choices receipt.Choices) content.Input {
	return content.Input{
		Dir: dir, Profile: choices.Profile, Checkout: choices.Source.Kind == source.Directory, NoRules: choices.Pack,
		Home: p.Machine.Home, Vocabulary: p.Vocabulary(),
	}
}

// compose reads a rules repo as an install in this scope would.
func (p *Pipeline) compose(dir string, choices receipt.Choices) (*content.Playbook, error) {
	in := p.composeInput(dir, choices)
	if !p.Shared() {
		in.OverlayDir = choices.Overlays
		return content.Load(in)
	}
	playbook, err := content.Load(in)
	if err != nil {
		return nil, err
	}
	// A project's value beats each teammate's own, which a mere default must not.
	playbook.DropDefaultTimeouts()
	if err := playbook.CheckShared(); err != nil {
		return nil, err
	}
	return playbook, playbook.WithholdCredentials()
}
