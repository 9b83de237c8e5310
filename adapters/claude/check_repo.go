package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/adapters/internal/target"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

var tools = []string{
	"Bash", "Read", "Edit", "Write", "Grep", "Glob", "Agent", "Task", "Monitor", "NotebookEdit",
	"WebFetch", "WebSearch", "Skill",
}

// checkRepo finds the tools of subagents and the matchers of hooks that name no tool.
func checkRepo(p *content.Playbook) (findings []harness.Finding) {
	for _, agent := range p.Agents {
		for _, word := range agent.Tools {
			if tool := meantTool(word); tool != "" {
				failure := fault.New("the tool %s of subagent %s does not exist", word, agent.Name).
					In(filepath.Join(p.Dir, agent.File)).Try("Write it as %s.", tool)
				findings = append(findings, harness.Broken.Finding("agent", failure))
			}
		}
	}
	for _, hook := range content.Names(p.Hooks) {
		for _, failure := range flawsOfMatcher(hook, p.Hooks[hook]) {
			findings = append(findings, harness.Broken.Finding("hook", p.Blame(failure, "hooks", hook, "matcher")))
		}
	}
	return findings
}

func flawsOfMatcher(hookName string, hook content.Hook) (flaws []*fault.Error) {
	const matchesNothing = "the matcher %s of hook %s matches no tool"
	matchesTools := strings.Contains(hook.Event, "ToolUse") || strings.HasPrefix(hook.Event, "Permission")
	forClaude := hook.Harnesses == nil || slices.Contains(hook.Harnesses, name)
	if !matchesTools || !forClaude {
		return nil
	}
	// A permission rule, such as Bash(git *), looks like a matcher and is none.
	before, _, _ := strings.Cut(hook.Matcher, "(")
	if slices.Contains(tools, before) && strings.HasSuffix(hook.Matcher, ")") && !strings.Contains(hook.Matcher, "|") {
		flaw := fault.New(matchesNothing, hook.Matcher, hookName)
		flaws = append(flaws, flaw.Try("Write %s, and look at the call in the script.", before))
	}
	for _, word := range target.ToolNames(hook.Matcher) {
		if tool := meantTool(word); tool != "" {
			flaws = append(flaws, fault.New(matchesNothing, word, hookName).Try("Write it as %s.", tool))
		}
	}
	return flaws
}

// meantTool is the tool whose name a word has in the wrong letter case, or "".
func meantTool(word string) string {
	for _, tool := range tools {
		if tool != word && strings.EqualFold(tool, word) {
			return tool
		}
	}
	return ""
}
