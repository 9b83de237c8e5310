package claude

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"playbook/internal/edit"
	"playbook/internal/fault"
)

// settings is one settings file, read as Claude Code reads it.
type settings struct {
	path string
	text []byte
	top  object
}

// parseSettings fails for a file that Claude Code ignores as a whole. An empty file sets nothing.
func parseSettings(path string, text []byte) (settings, error) {
	s := settings{path: path, text: text}
	if len(bytes.TrimSpace(text)) == 0 {
		return s, nil
	}
	if !json.Valid(text) {
		_, err := edit.Parse(edit.JSON, text) // It knows the line.
		return s, err
	}
	s.top = as[object](text)
	return s, s.validate()
}

func (s settings) validate() error {
	if s.top == nil {
		return fault.New("is not a JSON object").Try("Put the settings between { and }.")
	}
	permissions := as[object](s.top["permissions"])
	for _, known := range []struct {
		in   object
		kind kind
		keys string
	}{
		{s.top, anObject, "env permissions statusLine sandbox enabledPlugins"},
		{s.top, aString, "model apiKeyHelper outputStyle language"},
		{s.top, aBool, "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled"},
		{s.top, aNumber, "cleanupPeriodDays"},
		{permissions, aList, "allow ask deny additionalDirectories"},
	} {
		for key := range strings.FieldsSeq(known.keys) {
			if value := known.in[key]; value != nil && kindOf(value) != known.kind {
				return s.faultAt(key, "%s is %s", key, kindOf(value)).Try("Make it %s, or remove it.", known.kind)
			}
		}
	}
	modes := strings.Fields("default manual acceptEdits plan auto dontAsk bypassPermissions")
	if mode := permissions["defaultMode"]; mode != nil && !slices.Contains(modes, as[string](mode)) {
		return s.faultAt("defaultMode", "defaultMode is unknown").Try("Use one of: %s.", strings.Join(modes, ", "))
	}
	for _, event := range []string{"PreToolUse", "PermissionRequest"} {
		if flaw := flawOfEvent(as[object](s.top["hooks"])[event]); flaw != "" {
			return s.faultAt(event, "a hook of %s has %s", event, flaw).Try("Correct that entry, or remove it.")
		}
	}
	return nil
}

// faultAt words a failure, and places it where a key first stands.
func (s settings) faultAt(key, format string, args ...any) *fault.Error {
	failure := fault.New(format, args...).In(s.path)
	if at := bytes.Index(s.text, edit.Encode(key)); at >= 0 {
		return failure.AtOffset(s.text, at)
	}
	return failure
}

// env gives the variables as text, as Claude Code does.
func (s settings) env() map[string]string {
	texts := map[string]string{}
	for name, value := range as[object](s.top["env"]) {
		texts[name] = string(value)
		if kindOf(value) == aString {
			texts[name] = as[string](value)
		}
	}
	return texts
}

// flawOfEvent says what is malformed in an event's groups, or returns "".
func flawOfEvent(groups json.RawMessage) string {
	if kind := kindOf(groups); kind != aList && kind != aNull {
		return "no list around it"
	}
	for _, group := range as[[]object](groups) {
		if matcher := group["matcher"]; matcher != nil && kindOf(matcher) != aString {
			return "a matcher that is not text"
		}
		if kindOf(group["hooks"]) != aList {
			return "no list of hooks"
		}
		for _, handler := range as[[]object](group["hooks"]) {
			if flaw := flawOfHandler(handler); flaw != "" {
				return flaw
			}
		}
	}
	return ""
}

func flawOfHandler(handler object) string {
	neededByType := map[string]string{
		"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool",
	}
	needed := neededByType[as[string](handler["type"])]
	switch {
	case needed == "":
		return "an unknown type"
	case kindOf(handler[needed]) != aString:
		return "no " + needed
	case handler["timeout"] != nil && as[float64](handler["timeout"]) <= 0:
		return "a timeout that is not a number above 0"
	case handler["args"] != nil && kindOf(handler["args"]) != aList:
		return "args that are not a list"
	}
	return ""
}
