package codex

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

const dropsFile = "Codex ignores every hook in the file while this is there."

func events() []string {
	return strings.Fields(`PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SessionStart SessionEnd
		UserPromptSubmit SubagentStart SubagentStop Stop Interrupt`)
}

// closingLimit is the longest timeout that Codex takes without a warning on the events that close a turn or session.
const closingLimit = hooks.Duration(3 * time.Second)

func isClosing(event string) bool { return event == "SessionEnd" || event == "Interrupt" }

func hookFile(at harness.Location) harness.HookFile {
	return harness.HookFile{
		Document:   claim.Document{Path: inFolder(at, "hooks.json"), Format: edit.JSON},
		Commands:   harness.Commands{Location: at, Harness: "codex"},
		Positional: true,
		Unit:       time.Second,
		Hint:       dropsFile,
		Translate:  translateHook,
	}
}

func translateHook(s *harness.Setup, name string, hook content.Hook) (content.Hook, bool) {
	if !slices.Contains(events(), hook.Event) {
		s.Skip("hook "+name, "Codex has no %s event", hook.Event)
		return hook, false
	}
	if isClosing(hook.Event) && hook.Timeout > closingLimit {
		s.Skip("timeout of hook "+name, "Codex allows %v on %s", time.Duration(closingLimit), hook.Event)
		hook.Timeout = closingLimit
	}
	tools := harness.ToolNames(hook.Matcher)
	if tools == nil || !slices.Contains([]string{"PreToolUse", "PostToolUse", "PermissionRequest"}, hook.Event) {
		if _, err := regexp.Compile(strings.TrimPrefix(hook.Matcher, "*")); err != nil {
			s.Skip("hook "+name, "Codex cannot read its matcher")
			return hook, false
		}
		return hook, true
	}
	var known, missing []string
	spawns := false
	for _, tool := range tools {
		switch {
		case tool == "Agent" || tool == "Task":
			spawns = true
		case slices.Contains([]string{"Read", "Grep", "Glob", "WebFetch", "WebSearch", "Skill", "TodoWrite", "NotebookEdit", "MultiEdit", "Monitor"}, tool):
			missing = append(missing, tool)
		default:
			known = append(known, tool)
		}
	}
	if missing != nil {
		s.Skip("hook "+name+" on "+strings.Join(missing, ", "), "Codex has no such tool")
	}
	if hook.Matcher = strings.Join(known, "|"); spawns && known != nil {
		hook.Matcher = "^(" + hook.Matcher + ")$|spawn_agent$"
	} else if spawns {
		hook.Matcher = "spawn_agent$"
	}
	return hook, hook.Matcher != ""
}

// finishHooks makes sure that Codex will read the hooks, and deals with its trust in them.
func finishHooks(s *harness.Setup) error {
	path := hookFile(s.Location).Path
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
	return settleTrust(s, ours)
}

// unreadableHooks finds what is fine as JSON and yet makes Codex drop the file.
func unreadableHooks(text []byte) *fault.Error {
	const orSkip = " Or leave the file alone with `--skip hooks,guards`."
	if bytes.HasPrefix(text, []byte("\ufeff")) {
		return fault.New("starts with a byte order mark").At(1, 1).Try("%s Save it as UTF-8 without one.%s", dropsFile, orSkip)
	}
	var top map[string]json.RawMessage
	_ = json.Unmarshal(text, &top) // The planner names a syntax error.
	for _, key := range content.Names(top) {
		if key != "hooks" && key != "description" {
			return fault.New("unknown key %q", key).AtOffset(text, bytes.Index(text, edit.Encode(key))).Try("%s Remove it.%s", dropsFile, orSkip)
		}
	}
	return nil
}
