package install

import (
	"path/filepath"
	"slices"

	"playbook/internal/apply"
	"playbook/internal/automation"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/migrate"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// userSteps are those of a user's own install, which links to the rules repo and reads the private overlays.
type userSteps struct{ *Installer }

func (u userSteps) vetReceipt(old receipt.Receipt) error {
	if old.Version == 0 { // There is no receipt, so the folder may be somebody else's.
		return apply.CheckOwn(u.Own())
	}
	return nil
}

func (userSteps) keepScopesApart(*runner) error { return nil }

func (u userSteps) chooseSource(request Request, next *receipt.Choices) (err error) {
	next.Overlays = u.overlayFolder(request, next.Overlays)
	if request.From == nil {
		return nil
	}
	next.Source, err = source.Parse(*request.From, u.Machine)
	if err != nil {
		return err
	}
	if next.Source.Kind == source.Directory && u.passesThroughOwn(next.Source.Location) {
		return fault.New("is inside playbook's own folder, which each install rewrites").In(next.Source.Location).
			Try("Name the rules repo by its URL or by its own place; `playbook status` shows it.")
	}
	return nil
}

// overlayFolder keeps the remembered folder, since a shell may lack the install's XDG_CONFIG_HOME. The environment's
// takes its place only if that exists, and either the user has moved the overlays or an install names it.
func (u userSteps) overlayFolder(request Request, remembered string) string {
	here := u.Machine.Overlay
	if remembered == "" || remembered == here {
		return here
	}
	named := request.Action == Install && u.Machine.Getenv("XDG_CONFIG_HOME") != ""
	if fsutil.Exists(here) && (named || !fsutil.Exists(remembered)) {
		return here
	}
	return remembered
}

// passesThroughOwn reports whether the way to a folder leads into playbook's own, even if a link leads out again.
func (u userSteps) passesThroughOwn(dir string) bool {
	own := fsutil.Real(string(u.Own()))
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if fsutil.Contains(own, fsutil.Real(dir)) {
			return true
		}
	}
	return false
}

func (u userSteps) chooseHarnesses(r *runner) error {
	names := u.namedOrFound(r.Choices, func(adapter harness.Adapter) bool { return u.isPresent(adapter, r.Old) })
	r.Choices.Folders = map[string]receipt.Folder{}
	for _, adapter := range u.Adapters {
		at := u.Locate(adapter, r.Old.Choices)
		wanted := slices.Contains(names, adapter.Name)
		if adapter.IsAddOn() {
			wanted = slices.Contains(names, adapter.Host) && fsutil.Exists(filepath.Join(at.Dir, adapter.Marker))
		}
		if !wanted {
			continue
		}
		here := adapter.Dir(u.Machine)
		if r.request.Action == Install && !fsutil.SamePlace(here, at.Dir) {
			const problem = "%s is set up in %s, but here its folder is %s"
			return fault.New(problem, adapter.Title, u.Show(at.Dir), u.Show(here)).
				Try("Run `playbook uninstall` first, " +
					"or give this folder an install of its own by setting PLAYBOOK_HOME to a second folder.")
		}
		r.Choices.Folders[adapter.Name] = receipt.Folder{Dir: at.Dir, Explicit: at.Explicit}
	}
	return u.leaveOthersFolders(r)
}

func (userSteps) rememberedFolder(choices receipt.Choices, harnessName string) receipt.Folder {
	return choices.Folders[harnessName]
}

func (userSteps) commitOf(_ source.Spec, tree source.Tree) (string, error) { return tree.Commit, nil }

func (u userSteps) compose(dir string, choices receipt.Choices) (*content.Playbook, error) {
	in := u.composeInput(dir, choices)
	in.OverlayDir = choices.Overlays
	return content.Load(in)
}

func (userSteps) survey(takeover *migrate.Takeover) error { return takeover.Survey() }

func (userSteps) dropRepeats(setups []*harness.Setup) { harness.DropRepeatedImports(setups) }

func (u userSteps) ownClaims(r *runner, parts []claim.Part) ([]claim.Claim, error) {
	policy := r.policy(parts, r.Playbook.PermissionRules())
	policy.Overlays = r.Choices.Overlays
	if slices.Contains(parts, claim.Guards) {
		policy.Guarded = guardedFolders(r.Setups)
	}
	policyText, err := encodePolicy(policy)
	if err != nil {
		return nil, err
	}
	own := u.Own()
	// Nobody has a reason to edit these, so an edited one is replaced.
	forced := func(path string, node fsutil.Node) claim.Claim {
		c := ownClaim(path, node)
		c.Force = true
		return c
	}
	claims := []claim.Claim{
		forced(own.Policy(), fsutil.NewFile(policyText, u.FileMode())),
		ownClaim(own.Rules(), fsutil.NewFile([]byte(r.Playbook.Rules), u.FileMode())),
		forced(own.Current(), fsutil.NewLink(r.lastingTreeDir())),
		forced(own.Ignore(), fsutil.NewFile([]byte("*\n"), u.FileMode())),
		forced(own.Binary(), fsutil.Node{Type: fsutil.Program, Target: u.Program}),
	}
	return append(claims, u.ownerClaims(r.Setups)...), nil
}

// guardedFolders has the folder of each harness that gets the guards, by its name.
func guardedFolders(setups []*harness.Setup) map[string]string {
	folders := map[string]string{}
	for _, setup := range setups {
		if slices.ContainsFunc(setup.Claims, func(c claim.Claim) bool { return c.Part == claim.Guards }) {
			folders[setup.Identity.Name] = setup.Dir
		}
	}
	return folders
}

func (userSteps) notePlan(*runner) {}

func (u userSteps) adjustUninstall(r *runner, in *plan.Input) {
	in.Places = slices.DeleteFunc(in.Places, func(place claim.Place) bool { return u.isOthersPlace(place, r.Old) })
	if !r.Old.Installed() {
		in.Receipt.Records = slices.Concat(in.Receipt.Records, u.lostOwnerFiles())
	}
}

func (u userSteps) finishUninstall(r *runner) {
	r.Notes = append(r.Notes, automation.New(u.Machine, u.Adapters).Uninstall(r.request.DryRun)...)
}
