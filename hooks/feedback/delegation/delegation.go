// Package delegation is the guard that checks how subagents are started, and what read-only ones do.
package delegation

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

// Check implements hooks.Guard.
func Check(call *hooks.Call) []hooks.Verdict {
	switch {
	case call.Moment != hooks.BeforeTool:
		return nil
	case call.Action == hooks.Spawn:
		return append(checkBrief(call), checkSkills(call)...)
	case isReadOnly(call) && edits(call):
		return []hooks.Verdict{hooks.Denyf("read-only-agent",
			"Stopped a change to the files, because the agent %s is declared read-only."+
				" Describe the change in your report, and the agent that started you can make it.", call.AgentType)}
	}
	return nil
}

func isSet(call *hooks.Call, variable string) bool {
	return shell.Among(strings.ToLower(call.Getenv(variable)), "1 true yes")
}

// checkBrief limits the length of the brief, which is the prompt that a subagent is started with.
func checkBrief(call *hooks.Call) []hooks.Verdict {
	settings := call.Policy.Guards.Delegation
	foregroundLimit := hooks.SettingOr(settings.ForegroundChars, 800)
	briefLimit := hooks.SettingOr(settings.BriefChars, 5000)
	length := utf8.RuneCountInString(call.Spawn.Prompt)
	switch {
	case call.Spawn.Foreground && length >= foregroundLimit && !isSet(call, "AGENT_FOREGROUND_GUARD_DISABLED"):
		return []hooks.Verdict{hooks.Denyf("foreground-agent",
			"Stopped a foreground subagent with a prompt of %d characters: if it stalls, so do you."+
				" Start it in the background, or keep the prompt under %d characters.", length, foregroundLimit)}
	case !call.Spawn.Foreground && length > briefLimit:
		return []hooks.Verdict{hooks.Notef("long-brief",
			"This brief has %d characters, over the guide of %d."+
				" Next time, point to files in place of pasting them, or split the task.", length, briefLimit)}
	}
	return nil
}

func checkSkills(call *hooks.Call) []hooks.Verdict {
	agent := call.Spawn.AgentType
	if call.Session == nil || agent == "" || isSet(call, "AGENT_SKILLS_BUDGET_DISABLED") {
		return nil
	}
	// Anything but a number counts as unset.
	fromEnvironment, _ := strconv.Atoi(strings.TrimSpace(call.Getenv("AGENT_SKILLS_BUDGET")))
	fromPolicy := hooks.SettingOr(call.Policy.Guards.Delegation.SkillBytes, 25<<10)
	budget := hooks.SettingOr(fromEnvironment, fromPolicy)
	size := call.Session.SkillBytes(agent)
	if size <= budget {
		return nil
	}
	return []hooks.Verdict{hooks.Denyf("skills-budget",
		"Stopped the agent %s, because it would start with %d bytes of skills, over the budget of %d."+
			" Use a general-purpose agent, and name in its brief the one skill that it needs.", agent, size, budget)}
}

// isReadOnly reports whether the call comes from a read-only subagent that the harness itself would let edit.
func isReadOnly(call *hooks.Call) bool {
	if call.AgentID == "" || !slices.Contains(call.Policy.ReadOnlyAgents, call.AgentType) {
		return false
	}
	return call.Session == nil || !call.Session.EnforcesReadOnly()
}

// edits lets a shell command keep scratch files in the temporary folder.
func edits(call *hooks.Call) bool {
	project, _ := code.ProjectOf(call, call.Dir)
	tempDir := cmp.Or(call.Getenv("TMPDIR"), os.TempDir())
	for _, cmd := range shell.Of(call).Commands {
		for _, target := range code.Targets(cmd) {
			path := cmd.Path(target)
			isTemporary := fsutil.Contains("/tmp", path) || fsutil.Contains(tempDir, path)
			touchesProject := fsutil.Contains(project.Root, path) || fsutil.Contains(path, project.Root)
			if !isTemporary || touchesProject {
				return true
			}
		}
	}
	return call.Action == hooks.Edit
}
