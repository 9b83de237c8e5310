package claude

import (
	"slices"

	"playbook/adapters/internal/inspect"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

// checkSettings looks at the files that apply here, weakest first.
func checkSettings(in *harness.Inspection) {
	const disableKey = "disableAllHooks"
	files := []harness.EnvFile{{Path: settingsFile.Path.At(in.User()), Owner: harness.UserOwns}}
	for _, project := range in.Scopes()[1:] {
		files = append(files,
			harness.EnvFile{Path: settingsFile.Path.At(project), Owner: harness.ProjectOwns},
			harness.EnvFile{Path: localSettings.At(project), Owner: harness.UserOwnsUntracked})
	}
	var deciding settings // the strongest file that says whether hooks run
	for _, file := range files {
		text, _ := in.ReadText(file.Path)
		parsed, err := parseSettings(file.Path, text)
		if err != nil {
			reportIgnored(in, file.Path, err)
			continue
		}
		checkEvents(in, parsed)
		checkVariables(in, parsed, file)
		if parsed.top[disableKey] != nil {
			deciding = parsed
		}
	}
	if as[bool](deciding.top[disableKey]) {
		failure := deciding.faultAt(disableKey, "disableAllHooks turns off every hook, the guards among them")
		in.Report(in.HookLevel(), "hooks-off", failure.Try("Remove the key."))
	}
}

func reportIgnored(in *harness.Inspection, path string, err error) {
	level := harness.Warning
	if path == settingsFile.Path.At(in.Location) {
		level = harness.Broken
	}
	inspect.Ignored(in, level, path, err, "Claude Code ignores the whole file, its hooks and deny rules too")
}

// checkEvents finds what Claude Code passes over in a file that it otherwise accepts.
func checkEvents(in *harness.Inspection, file settings) {
	groups := as[object](file.top["hooks"])
	for _, event := range content.Names(groups) {
		if !slices.Contains(events, event) {
			failure := file.faultAt(event, "Claude Code has no event %s", event)
			in.Report(harness.Warning, "hook-ignored", failure.Try("Did you mean %s?", fault.Nearest(event, events)))
		} else if flaw := flawOfEvent(groups[event]); flaw != "" {
			failure := file.faultAt(event, "a hook of %s has %s, so it does not run", event, flaw)
			in.Report(harness.Warning, "hook-ignored", failure.Try("Correct that entry, or remove it."))
		}
	}
	if file.top["mcpServers"] != nil {
		failure := file.faultAt("mcpServers", "Claude Code reads no mcpServers from this file").
			Try("Move them to [mcp] in the rules repo, or add them with `claude mcp add`.")
		in.Report(harness.Warning, "setting-ignored", failure)
	}
}

// checkVariables also names a shared file's shell prefix, which acts before any guard can ignore it.
func checkVariables(in *harness.Inspection, parsed settings, file harness.EnvFile) {
	const prefix = shellPrefixVariable
	file.Variables = parsed.env
	inspect.EnvFile(in, file)
	if parsed.env()[prefix] != "" && file.IsShared() {
		failure := parsed.faultAt(prefix, "sets %s, whose program runs in place of every hook", prefix).
			Try("Remove the variable, or move it to your own settings.")
		in.Report(in.HookLevel(), "guards-off", failure)
	}
}

// hookEnv lists what Claude Code gives a hook: the variables of the user's own settings, and the session's folder.
func hookEnv(in *harness.Inspection) (env []string) {
	path := settingsFile.Path.At(in.User())
	text, _ := content.ReadHarnessText(path) // checkSettings reports a file that cannot be read.
	if file, err := parseSettings(path, text); err == nil {
		for name, value := range file.env() {
			env = append(env, name+"="+value)
		}
	}
	return append(env, projectVariable+"="+in.WorkDir)
}
