package gemini

import (
	"cmp"
	"slices"
	"strings"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/harness"
)

// ownEvent is Gemini CLI's name for an event of playbook.toml.
func ownEvent(event string) string {
	renamed := map[string]string{
		"UserPromptSubmit": "BeforeAgent", "Stop": "AfterAgent",
		"PreToolUse": "BeforeTool", "PostToolUse": "AfterTool", "PreCompact": "PreCompress",
	}
	return cmp.Or(renamed[event], event)
}

// wrap undoes two habits of Gemini CLI. It pastes variables into a command before the shell reads it, so each $ is
// parted from its name. And it blocks on every status above 1, such as a missing program's, where only 2 should.
func wrap(command, home string) string {
	hidden := "eval '" + strings.NewReplacer("'", `'\''`, "$", "$''").Replace(command) + "'"
	switch {
	case !strings.HasSuffix(command, " || true"):
		return "(" + hidden + ") || case $? in 2) exit 2;; *) exit 1;; esac"
	case strings.Contains(strings.TrimPrefix(command, `"$HOME/`), "$"), strings.ContainsAny(home, "\"$`\\"):
		return hidden
	}
	return command
}

func translateHook(s *harness.Setup, name string, hook content.Hook) (content.Hook, bool) {
	event := ownEvent(hook.Event)
	hook.Event = event
	keep := true
	switch {
	case target.MatchesAll(hook.Matcher), event == "BeforeAgent", event == "AfterAgent":
		hook.Matcher = ""
	case event == "BeforeTool", event == "AfterTool":
		hook.Matcher, keep = toolMatcher(s, name, hook.Matcher)
	default:
		hook.Matcher, keep = causeMatcher(s, name, hook)
	}
	if keep && event == "BeforeTool" {
		const quirks = " gets Gemini CLI's own tool names, and blocks by exit status 2, not by permissionDecision"
		s.Note(harness.Note{Kind: harness.Info, Text: "hook " + name + quirks, OnlyIfChanged: []claim.Part{claim.Hooks}})
	}
	return hook, keep
}

func toolMatcher(s *harness.Setup, name, matcher string) (string, bool) {
	own, mcp, matches := toolbox().Match(s, name, matcher)
	var patterns []string
	if own != nil {
		patterns = append(patterns, target.AnyOf(own))
	}
	if mcp != "" {
		patterns = append(patterns, mcpName(mcp))
	}
	return strings.Join(patterns, "|"), matches
}

// causeMatcher is for an event without a tool, whose matcher Gemini CLI compares with one cause as plain text.
func causeMatcher(s *harness.Setup, name string, hook content.Hook) (string, bool) {
	causes := map[string][]string{
		"SessionStart": {"startup", "resume", "clear"},
		"SessionEnd":   {"clear", "logout", "prompt_input_exit", "other"},
		"PreCompress":  {"manual", "auto"},
	}[hook.Event]
	named := target.ToolNames(hook.Matcher)
	kept := slices.DeleteFunc(slices.Clone(causes), func(cause string) bool { return !slices.Contains(named, cause) })
	switch {
	case len(kept) == 1:
		return kept[0], true
	case len(kept) > 1 && len(kept) == len(causes):
		return "", true
	case hook.Event == "Notification" && slices.Contains(named, "permission_prompt"):
		return "", true
	}
	s.Skip("hook "+name, "Gemini CLI cannot match %s on %s; give each cause a hook of its own",
		hook.Event, hook.Matcher)
	return "", false
}
