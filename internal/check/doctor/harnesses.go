package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
)

// chosen lists the harnesses that are set up. With no receipt to say, it is those that have a folder.
func (e *examination) chosen() (chosen []harness.Adapter) {
	for _, adapter := range e.Adapters {
		guessed := e.receiptDamaged && !adapter.IsAddOn() && fsutil.Exists(adapter.Dir(e.Machine))
		if guessed || slices.Contains(e.Harnesses, adapter.Name) {
			chosen = append(chosen, adapter)
		}
	}
	return chosen
}

// inspectHarnesses looks at all harnesses at once, since each waits for the programs that it starts.
func (e *examination) inspectHarnesses() {
	adapters := e.chosen()
	inspections := make([]*harness.Inspection, len(adapters))
	calls := make([][]Call, len(adapters))
	var group sync.WaitGroup
	for i, adapter := range adapters {
		group.Go(func() {
			inspections[i] = e.inspect(adapter)
			calls[i] = callGuards(inspections[i])
		})
	}
	group.Wait()
	for i, in := range inspections {
		e.Findings = append(e.Findings, in.Findings...)
		e.Calls = append(e.Calls, calls[i]...)
	}
}

func (e *examination) inspect(adapter harness.Adapter) *harness.Inspection {
	in := &harness.Inspection{
		Location: e.Locate(adapter, e.receipt.Choices),
		Identity: adapter.Identity,
		Block:    e.Block(),
		WorkDir:  e.workDir,
	}
	if repo, inside := git.Find(e.workDir); inside {
		in.RepoTop = repo.Root
	}
	for _, record := range e.receipt.Live() {
		if record.Owner == adapter.Name {
			in.Records = append(in.Records, record)
		}
	}
	checkFolder(adapter, in)
	checkHiddenRules(adapter, in)
	adapter.Inspect(in)
	return in
}

// checkFolder notices when this shell's variables send the harness to another folder than the installed one.
func checkFolder(adapter harness.Adapter, in *harness.Inspection) {
	dir := adapter.Dir(in.Machine)
	if fsutil.SamePlace(dir, in.Dir) {
		return
	}
	variable := cmp.Or(adapter.Variable, "its variable")
	failure := fault.New("started from this shell, %s reads %s, where nothing is installed",
		adapter.Title, in.Show(dir)).
		Try("Set %s to the installed folder, or give the other an install of its own with a second PLAYBOOK_HOME.",
			variable)
	in.Report(harness.Warning, "other-folder", failure.In(in.Dir))
}

// checkHiddenRules finds the project's files that a harness reads instead of its AGENTS.md.
func checkHiddenRules(adapter harness.Adapter, in *harness.Inspection) {
	for _, project := range in.Scopes()[1:] { // The first is the user's.
		rules := filepath.Join(project.Top, "AGENTS.md")
		hasOwnText, hasBlock := harness.SplitRules(rules)
		for _, hiding := range harness.HidingRules(adapter, project.Top, in.Machine.Home) {
			path := filepath.Join(project.Top, hiding.Path)
			_, hidingHasBlock := harness.SplitRules(path)
			losesBlock := hasBlock && !hidingHasBlock
			if hasOwnText || losesBlock {
				failure := fault.New("%s reads this file instead of the project's AGENTS.md", adapter.Title).
					In(path).Try("To have both read, %s.", hiding.Remedy())
				in.Report(in.LevelOf(rules), "rules-hidden", failure)
			}
		}
	}
}
