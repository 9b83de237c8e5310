package codex

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"playbook/adapters/internal/target"
	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// closingLimit is the longest timeout that Codex takes without a warning on the events that close a turn or session.
const closingLimit = hooks.Duration(3 * time.Second)

func isClosing(event string) bool { return event == "SessionEnd" || event == "Interrupt" }

func translateHook(s *harness.Setup, name string, hook content.Hook) (content.Hook, bool) {
	if isClosing(hook.Event) && hook.Timeout > closingLimit {
		s.Skip("timeout of hook "+name, "Codex allows %v on %s", time.Duration(closingLimit), hook.Event)
		hook.Timeout = closingLimit
	}
	tools := target.ToolNames(hook.Matcher)
	if tools != nil && slices.Contains([]string{"PreToolUse", "PostToolUse", "PermissionRequest"}, hook.Event) {
		hook.Matcher = toolMatcher(s, name, tools)
		return hook, hook.Matcher != ""
	}
	if _, err := regexp.Compile(strings.TrimPrefix(hook.Matcher, "*")); err != nil {
		s.Skip("hook "+name, "Codex cannot read its matcher")
		return hook, false
	}
	return hook, true
}

// missingTools lists Claude Code's tools that Codex has nothing like. It knows the others by the same names.
var missingTools = []string{
	"Read", "Grep", "Glob", "WebFetch", "WebSearch", "Skill", "TodoWrite", "NotebookEdit", "MultiEdit", "Monitor",
}

// toolMatcher matches those of a hook's tools that Codex has. It is empty if there are none.
func toolMatcher(s *harness.Setup, hook string, tools []string) string {
	const spawnMatcher = "spawn_agent$"
	var known, missing []string
	spawns := false
	for _, tool := range tools {
		switch {
		case tool == "Agent" || tool == "Task":
			spawns = true
		case slices.Contains(missingTools, tool):
			missing = append(missing, tool)
		default:
			known = append(known, tool)
		}
	}
	if missing != nil {
		s.Skip("hook "+hook+" on "+strings.Join(missing, ", "), "Codex has no such tool")
	}
	switch {
	case !spawns:
		return strings.Join(known, "|")
	case known == nil:
		return spawnMatcher
	}
	return target.AnyOf(known) + "|" + spawnMatcher
}

// finishHooks makes sure that Codex will read the hooks, and deals with its trust in them.
func finishHooks(s *harness.Setup) error {
	path := hookFile.File.Path.At(s.Location)
	var ours []claim.Claim
	for _, c := range s.Claims {
		if c.Path == path {
			ours = append(ours, c)
		}
	}
	if ours == nil {
		return nil
	}
	text, err := fsutil.ReadFile(path)
	if err != nil {
		return err
	}
	if failure := unreadableHooks(text); failure != nil {
		return failure.In(path)
	}
	if s.Shared() {
		noteProjectTrust(s)
		return nil
	}
	return installUserTrust(s, ours)
}

// unreadableHooks finds what is fine as JSON and yet makes Codex drop the file.
func unreadableHooks(text []byte) *fault.Error {
	const orSkip = " Or leave the file alone with `--skip hooks,guards`."
	if _, hasMark := fsutil.CutBOM(text); hasMark {
		return fault.New("starts with a byte order mark").At(1, 1).
			Try("%s Save it as UTF-8 without one.%s", dropsFile, orSkip)
	}
	var top map[string]json.RawMessage
	_ = json.Unmarshal(text, &top) // The planner names a syntax error.
	for _, key := range content.Names(top) {
		if key != "hooks" && key != "description" {
			return fault.New("unknown key %q", key).AtOffset(text, bytes.Index(text, edit.Encode(key))).
				Try("%s Remove it.%s", dropsFile, orSkip)
		}
	}
	return nil
}
