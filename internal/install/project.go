package install

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/run"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
	"playbook/internal/migrate"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// projectSteps are those of a project's install. Its files are committed, so they are copies, hold nothing private,
// and come out the same on every teammate's machine. Its checks are in project_vet.go, and its commit in pin.go.
type projectSteps struct{ *Installer }

func (p projectSteps) chooseSource(request Request, next *receipt.Choices) error {
	if request.TakeOver {
		return fault.New("--take-over works on your home folder, not on a project").Try("Run it without --project.")
	}
	if request.From == nil {
		return nil
	}
	spec, err := source.Parse(*request.From, p.Machine)
	next.Source = spec.ByRealPath()
	return err
}

func (p projectSteps) chooseHarnesses(r *runner) error {
	names := p.namedOrFound(r.Choices, func(adapter harness.Adapter) bool {
		_, recorded := r.Old.Folders[adapter.Name]
		// This runs only when no harness is named, so a --harness here was --harness all.
		askedForAll := r.request.Harnesses != nil
		// Only that, and the first install, add what this machine has.
		if r.Old.Installed() && (recorded || !askedForAll) {
			return recorded
		}
		return p.isPresent(adapter, r.Old)
	})
	r.Choices.Folders = map[string]receipt.Folder{}
	for _, name := range p.HarnessNames() {
		if slices.Contains(names, name) {
			r.Choices.Folders[name] = receipt.Folder{}
		}
	}
	return nil
}

func (projectSteps) rememberedFolder(receipt.Choices, string) receipt.Folder { return receipt.Folder{} }

func (p projectSteps) compose(dir string, choices receipt.Choices) (*content.Playbook, error) {
	playbook, err := content.Load(p.composeInput(dir, choices))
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

func (projectSteps) survey(*migrate.Takeover) error { return nil }

// A teammate may use any one of the harnesses, so each keeps its rules.
func (projectSteps) dropRepeats([]*harness.Setup) {}

func (p projectSteps) ownClaims(r *runner, parts []claim.Part) ([]claim.Claim, error) {
	policy, err := p.policyText(r, parts)
	if err != nil {
		return nil, err
	}
	claims := []claim.Claim{
		ownClaim(p.Generated().Policy(), fsutil.NewFile(policy, p.FileMode())),
		ownClaim(p.RulesFile(), fsutil.NewFile([]byte(r.Playbook.Rules), p.FileMode())),
	}
	// The project gets copies of the rules repo's files that hooks and servers run.
	called := r.Playbook.CalledEntries(parts...)
	if len(called) > 0 {
		// A script that git checked out with CRLF would not start.
		attributes := fsutil.NewFile([]byte("* text=auto eol=lf\n"), p.FileMode())
		claims = append(claims, ownClaim(filepath.Join(p.Repo(), ".gitattributes"), attributes))
	}
	for _, name := range called {
		node, err := r.Playbook.CopyCalled(name)
		if err != nil {
			return nil, err
		}
		if node.Type != fsutil.Absent {
			claims = append(claims, ownClaim(filepath.Join(p.Repo(), name), node))
		}
	}
	return claims, nil
}

// policyText leaves out what is private or would be ignored, and notes what will not hold for everybody.
func (projectSteps) policyText(r *runner, parts []claim.Part) ([]byte, error) {
	isPrivate := func(permission content.Permission) bool { return permission.Private }
	policy := r.policy(parts, slices.DeleteFunc(r.Playbook.PermissionRules(), isPrivate))
	if policy.Guards.Lint.Tools != nil {
		r.note(harness.Skipped, "guards.lint.tools: a project's policy cannot run a command")
	}
	if policy.Disabled != nil || policy.Guards.Secrets.Allow != nil {
		r.note(harness.Info, "The disabled guards and guards.secrets.allow apply only to people "+
			"with no playbook install of their own.")
	}
	policy.ReadOnlyAgents = slices.DeleteFunc(policy.ReadOnlyAgents, func(name string) bool {
		return slices.ContainsFunc(r.Playbook.Agents, func(agent content.Agent) bool {
			return agent.Name == name && r.Playbook.MayBePrivate(agent.File)
		})
	})
	text, err := encodePolicy(policy.WithoutCommands())
	if err != nil {
		return nil, err
	}
	if err := run.CheckProjectPolicy(policy, int64(len(text))); err != nil {
		return nil, fault.From(err).In(r.Playbook.Dir).
			Try("Shorten the lists under [guards] and [permissions] in playbook.toml, with wildcards.")
	}
	return text, nil
}

// notePlan names the files that git would leave out of a commit.
func (p projectSteps) notePlan(r *runner) {
	if len(r.Plan.Changes) == 0 {
		return
	}
	paths := []string{p.Show(p.Store().File)}
	for _, record := range r.Plan.Receipt.Live() {
		paths = append(paths, p.Show(record.Path))
	}
	slices.Sort(paths)
	// git fails when none is ignored. Any other failure costs only this reminder.
	listed, _ := git.Run(p.Top, append([]string{"check-ignore", "--"}, slices.Compact(paths)...)...)
	if listed == "" {
		return
	}
	const shown = 4
	names := strings.Split(listed, "\n")
	if len(names) > shown {
		names = append(names[:shown], "…")
	}
	const text = "git ignores %s. Other clones will lack them unless you use `git add --force`."
	r.note(harness.Next, text, strings.Join(names, ", "))
}

func (p projectSteps) adjustUninstall(_ *runner, in *plan.Input) {
	users := p.userPlaces()
	in.Places = slices.DeleteFunc(in.Places, func(place claim.Place) bool {
		return users[fsutil.Real(place.Path)] != ""
	})
}

func (projectSteps) finishUninstall(*runner) {}
