// Package delegation is the guard that checks how subagents are started, and what read-only ones do.
package delegation

import (
	"cmp"
	"fmt"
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
		return verdict(hooks.Deny, "read-only-agent", "Stopped a change to the files, because the agent %s is declared read-only."+
			" Describe the change in your report, and the agent that started you can make it.", call.AgentType)
	}
	return nil
}

func verdict(decision hooks.Decision, rule, format string, args ...any) []hooks.Verdict {
	return []hooks.Verdict{{Decision: decision, Rule: rule, Message: fmt.Sprintf(format, args...)}}
}

func isSet(call *hooks.Call, variable string) bool {
	return shell.Among(strings.ToLower(call.Getenv(variable)), "1 true yes")
}

func checkBrief(call *hooks.Call) []hooks.Verdict {
	settings, length := call.Policy.Guards.Delegation, utf8.RuneCountInString(call.Spawn.Prompt)
	foregroundLimit, briefLimit := hooks.Or(settings.ForegroundChars, 800), hooks.Or(settings.BriefChars, 5000)
	switch {
	case call.Spawn.Foreground && length >= foregroundLimit && !isSet(call, "AGENT_FOREGROUND_GUARD_DISABLED"):
		return verdict(hooks.Deny, "foreground-agent", "Stopped a foreground subagent with a prompt of %d characters: if it stalls, so do you."+
			" Start it in the background, or keep the prompt under %d characters.", length, foregroundLimit)
	case !call.Spawn.Foreground && length > briefLimit:
		return verdict(hooks.Note, "long-brief", "This brief has %d characters, over the guide of %d."+
			" Next time, point to files in place of pasting them, or split the task.", length, briefLimit)
	}
	return nil
}

func checkSkills(call *hooks.Call) []hooks.Verdict {
	if call.Session == nil || call.Spawn.AgentType == "" || isSet(call, "AGENT_SKILLS_BUDGET_DISABLED") {
		return nil
	}
	fromEnvironment, _ := strconv.Atoi(strings.TrimSpace(call.Getenv("AGENT_SKILLS_BUDGET"))) // anything but a number is unset
	budget := hooks.Or(fromEnvironment, hooks.Or(call.Policy.Guards.Delegation.SkillBytes, 25<<10))
	if size := call.Session.SkillBytes(call.Spawn.AgentType); size > budget {
		return verdict(hooks.Deny, "skills-budget", "Stopped the agent %s, because it would start with %d bytes of skills, over the budget of %d."+
			" Use a general-purpose agent, and name in its brief the one skill that it needs.", call.Spawn.AgentType, size, budget)
	}
	return nil
}

func isReadOnly(call *hooks.Call) bool {
	return call.AgentID != "" && slices.Contains(call.Policy.ReadOnlyAgents, call.AgentType) &&
		(call.Session == nil || !call.Session.EnforcesReadOnly())
}

// edits lets a shell command keep scratch files in the temporary folder.
func edits(call *hooks.Call) bool {
	project, _ := code.ProjectOf(call, call.Dir)
	for _, cmd := range shell.Of(call).Commands {
		for _, target := range code.Targets(cmd) {
			path := cmd.Path(target)
			isScratch := fsutil.Contains("/tmp", path) || fsutil.Contains(cmp.Or(call.Getenv("TMPDIR"), os.TempDir()), path)
			if !isScratch || fsutil.Contains(project.Root, path) || fsutil.Contains(path, project.Root) {
				return true
			}
		}
	}
	return call.Action == hooks.Edit
}
