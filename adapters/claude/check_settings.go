package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

// object is a JSON object as Claude Code reads it: keys in exact case, and the last of two wins.
type object map[string]json.RawMessage

// settings is one file that Claude Code accepts.
type settings struct {
	path string
	text []byte
	top  object
}

// blame places a failure where a key first stands.
func (s settings) blame(failure *fault.Error, key string) *fault.Error {
	if at := strings.Index(string(s.text), string(edit.Encode(key))); at >= 0 {
		failure = failure.AtOffset(s.text, at)
	}
	return failure.In(s.path)
}

// env gives the variables as text, as Claude Code does.
func (s settings) env() map[string]string {
	variables := map[string]string{}
	for name, value := range as[object](s.top["env"]) {
		if variables[name] = string(value); kindOf(value) == aString {
			variables[name] = as[string](value)
		}
	}
	return variables
}

// checkSettings looks at the files that apply here, weakest first. It returns the user's own variables, which hooks get.
func checkSettings(in *harness.Inspection) (env []string) {
	var disabling *fault.Error
	for _, scope := range in.Scopes() {
		paths := []string{settingsFile(scope).Path}
		if scope.Shared() {
			paths = append(paths, inFolder(scope, "settings.local.json"))
		}
		for _, path := range paths {
			file, ok := readSettings(in, path)
			if !ok {
				continue
			}
			checkEvents(in, file)
			if value := file.top["disableAllHooks"]; value != nil {
				if disabling = nil; as[bool](value) {
					disabling = file.blame(fault.New("disableAllHooks turns off every hook, the guards among them").Try("Remove the key."), "disableAllHooks")
				}
			}
			checkVariables(in, file, ownerOf(scope, path))
			if !scope.Shared() {
				for name, value := range file.env() {
					env = append(env, name+"="+value)
				}
			}
		}
	}
	if disabling != nil {
		in.Report(in.HookLevel(), "hooks-off", disabling)
	}
	return env
}

func ownerOf(scope harness.Location, path string) harness.EnvOwner {
	switch {
	case !scope.Shared():
		return harness.UserOwns
	case path == settingsFile(scope).Path:
		return harness.ProjectOwns
	}
	return harness.UserOwnsUntracked
}

// checkVariables also names a shared file's prefix, which acts before any guard can ignore it.
func checkVariables(in *harness.Inspection, file settings, owner harness.EnvOwner) {
	variables := harness.EnvFile{Path: file.path, Owner: owner, Variables: file.env}
	in.CheckEnvFile(variables)
	const prefix = "CLAUDE_CODE_SHELL_PREFIX"
	if file.env()[prefix] != "" && variables.IsShared() {
		failure := fault.New("sets %s, whose program runs in place of every hook", prefix).
			Try("Remove the variable, or move it to your own settings.")
		in.Report(in.HookLevel(), "guards-off", file.blame(failure, prefix))
	}
}

func readSettings(in *harness.Inspection, path string) (file settings, accepted bool) {
	content, _ := in.ReadText(path)
	file = settings{path: path, text: content}
	if len(bytes.TrimSpace(content)) == 0 {
		return file, false
	}
	var err error
	if json.Valid(content) {
		err = file.decode()
	} else {
		_, err = edit.Parse(edit.JSON, content)
	}
	if err != nil {
		level := harness.Warning
		if path == settingsFile(in.Location).Path {
			level = harness.Broken
		}
		failure := fault.From(err).In(path)
		failure.Err = errors.New(failure.Err.Error() + ", so Claude Code ignores the whole file, its hooks and deny rules too")
		in.Report(level, harness.Ignored, failure)
	}
	return file, err == nil
}

func (s *settings) decode() error {
	if s.top = as[object](s.text); s.top == nil {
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
				return s.blame(fault.New("%s is %s", key, kindOf(value)).Try("Make it %s, or remove it.", known.kind), key)
			}
		}
	}
	modes := strings.Fields("default manual acceptEdits plan auto dontAsk bypassPermissions")
	if mode := permissions["defaultMode"]; mode != nil && !slices.Contains(modes, as[string](mode)) {
		return s.blame(fault.New("defaultMode is unknown").Try("Use one of: %s.", strings.Join(modes, ", ")), "defaultMode")
	}
	for _, event := range []string{"PreToolUse", "PermissionRequest"} {
		if flaw := flawOfEvent(as[object](s.top["hooks"])[event]); flaw != "" {
			return s.blame(fault.New("a hook of %s has %s", event, flaw).Try("Correct that entry, or remove it."), event)
		}
	}
	return nil
}

// checkEvents finds what Claude Code passes over in a file that it otherwise accepts.
func checkEvents(in *harness.Inspection, file settings) {
	hooks, known := as[object](file.top["hooks"]), strings.Fields(events)
	for _, event := range content.Names(hooks) {
		if !slices.Contains(known, event) {
			in.Report(harness.Warning, "hook-ignored", file.blame(fault.New("Claude Code has no event %s", event).Try("Did you mean %s?", fault.Nearest(event, known)), event))
		} else if flaw := flawOfEvent(hooks[event]); flaw != "" {
			in.Report(harness.Warning, "hook-ignored", file.blame(fault.New("a hook of %s has %s, so it does not run", event, flaw).Try("Correct that entry, or remove it."), event))
		}
	}
	if file.top["mcpServers"] != nil {
		in.Report(harness.Warning, "setting-ignored", file.blame(fault.New("Claude Code reads no mcpServers from this file").
			Try("Move them to [mcp] in the rules repo, or add them with `claude mcp add`."), "mcpServers"))
	}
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
			needs := map[string]string{"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool"}[as[string](handler["type"])]
			switch timeout, args := handler["timeout"], handler["args"]; {
			case needs == "":
				return "an unknown type"
			case kindOf(handler[needs]) != aString:
				return "no " + needs
			case timeout != nil && as[float64](timeout) <= 0:
				return "a timeout that is not a number above 0"
			case args != nil && kindOf(args) != aList:
				return "args that are not a list"
			}
		}
	}
	return ""
}

// as decodes as much of a value as is of the type.
func as[T any](value json.RawMessage) (decoded T) {
	_ = json.Unmarshal(value, &decoded)
	return decoded
}

type kind string

const (
	anObject kind = "an object"
	aList    kind = "a list"
	aString  kind = "text"
	aBool    kind = "true or false"
	aNumber  kind = "a number"
	aNull    kind = "null"
)

func kindOf(value json.RawMessage) kind {
	if len(value) == 0 {
		return aNull
	}
	return cmp.Or(map[byte]kind{'{': anObject, '[': aList, '"': aString, 't': aBool, 'f': aBool, 'n': aNull}[value[0]], aNumber)
}
