package target

import (
	"slices"

	"playbook/adapters/internal/hookwire"
	"playbook/internal/claim"
	"playbook/internal/harness"
)

// Guards is a harness that calls the guards as it calls any hook. Doctor then calls them in the same way.
type Guards struct {
	Hooks   Hooks
	Entries []harness.GuardEntry
	// Shell starts a hook's command, and ShellTool is the harness's name for the tool that runs an agent's.
	Shell, ShellTool string
	// Env, if set, lists what the harness adds to a hook's environment. It takes nothing from a project's files.
	Env func(*harness.Inspection) []string
	// Check, if set, looks for what else switches the guards off.
	Check func(*harness.Inspection)
}

// Target implements Row.
func (g Guards) Target() harness.Target {
	return harness.Target{Install: g.install, Places: g.Hooks.Places, Check: g.check}
}

func (g Guards) install(s *harness.Setup) error {
	command := g.Hooks.Commands.Guard(s.Location)
	for _, entry := range g.Entries {
		s.Add(g.Hooks.Claim(s.Location, claim.Guards, "guards on "+entry.Event, entry, command))
	}
	if s.Kind == harness.PluginScope && (s.Playbook.Sets("guards") || s.Playbook.Policy().Disabled != nil) {
		s.Skip("the guards' settings", "a plugin's guards run with their defaults, or with the settings of an install")
	}
	return nil
}

// check has doctor run each entry that is installed and still has playbook's very command.
func (g Guards) check(in *harness.Inspection) {
	if g.Check != nil {
		g.Check(in)
	}
	file := g.Hooks.File.At(in.Location)
	document, err := file.Read()
	if err != nil {
		return // The check of the file says why.
	}
	command := g.Hooks.Commands.Guard(in.Location)
	call := harness.GuardCall{File: file.Path, Args: []string{g.Shell, "-c", command}}
	if g.Env != nil {
		call.Env = g.Env(in)
	}
	slots := g.Hooks.Places(in.Location)[0].Elements(document)
	for _, entry := range g.Entries {
		isEntry := func(slot claim.Slot) bool { return slot.ID == command && slot.Key[1] == entry.Event }
		if slices.ContainsFunc(slots, isEntry) {
			CallGuard(in, call, entry, g.ShellTool)
		}
	}
}

// CallGuard has doctor make a call for one entry, with a payload in which the agent uses the harness's shell tool.
func CallGuard(in *harness.Inspection, call harness.GuardCall, entry harness.GuardEntry, shellTool string) {
	call.Event = entry.Event
	call.Timeout = entry.Timeout
	call.Payload = hookwire.Canary(shellTool, entry.Event, in.WorkDir)
	in.Calls = append(in.Calls, call)
}
