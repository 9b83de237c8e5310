package codex

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"playbook/adapters/internal/inspect"
	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

// checkHooks finds out whether Codex would run the hooks in the file that playbook installs into.
func checkHooks(in *harness.Inspection, user config) {
	if !checkFeature(in, user) {
		return
	}
	path := hookFile.File.Path.At(in.Location)
	text, err := fsutil.ReadFile(path)
	if text == nil || err != nil {
		return // Doctor reports what is missing from it.
	}
	groups, failure := readGroups(text)
	if failure != nil {
		inspect.Ignored(in, in.HookLevel(), path, failure, "Codex ignores every hook in the file")
		return
	}
	recorded := recordedHooks(in, groups, user)
	if _, err := exec.LookPath("codex"); err != nil || recorded == nil {
		judgeHooks(in, recorded, user) // Its desktop app and editor extensions keep no program on the PATH.
		return
	}
	list, err := askCodex(in, text, user)
	switch {
	case err != nil:
		failure := fault.New("Codex did not list its hooks, so their trust was read from config.toml: %w", err)
		in.Report(harness.Warning, "app-server", failure.Try("See that `codex app-server` starts, or update Codex."))
		list.Hooks = recorded
	case len(list.Hooks) == 0:
		reasons := append([]string{"Codex lists no hook from this file"}, list.Warnings...)
		failure := fault.New("%s", strings.Join(reasons, ": ")).In(path).
			Try("Correct the file. /hooks in Codex shows what it has loaded.")
		in.Report(in.HookLevel(), harness.Ignored, failure)
	default:
		for _, warning := range list.Warnings {
			failure := fault.New("Codex warns: %s", warning).Try("Correct that entry, or remove it.")
			in.Report(harness.Warning, "hook-ignored", failure)
		}
	}
	judgeHooks(in, list.Hooks, user)
}

// checkFeature reports whether Codex reads the examined hooks at all here.
func checkFeature(in *harness.Inspection, user config) bool {
	deciding := user
	for _, project := range in.Scopes()[1:] {
		path := hookFile.File.Path.At(project)
		if user.trustIn(in) == "trusted" {
			own, _ := readConfig(in, project)
			if own.hooksOn() != nil {
				deciding = own
			}
		} else if in.Shared() && (in.Owns(path) || in.Owns(configFile.Path.At(project))) {
			failure := fault.New("Codex reads no hooks or settings here, since you have not trusted the project").
				In(filepath.Dir(path)).Try("Start `codex` in the project, and trust the folder when it asks.")
			in.Report(harness.Broken, "hooks-untrusted", failure)
			return false
		}
	}
	if on := deciding.hooksOn(); on != nil && !*on {
		failure := fault.New("[features] turns off every hook, the guards among them").In(deciding.path)
		in.Report(in.HookLevel(), "hooks-off", failure.Try("Remove hooks = false."))
		return false
	}
	return true
}

// readGroups refuses what makes Codex drop the file.
func readGroups(text []byte) (map[string][]target.HookGroup, *fault.Error) {
	if _, err := edit.Parse(edit.JSON, text); err != nil && !json.Valid(text) {
		return nil, fault.From(err)
	}
	if failure := unreadableHooks(text); failure != nil {
		return nil, failure.Try(`Save it as UTF-8 without a mark, with only "hooks" and "description" at the top.`)
	}
	var file struct{ Hooks map[string]json.RawMessage }
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fault.New("is empty, or not an object of hooks").Try("Delete it, and run `playbook sync`.")
	}
	all := map[string][]target.HookGroup{}
	for _, event := range events {
		if file.Hooks[event] == nil {
			continue
		}
		var groups []target.HookGroup
		if json.Unmarshal(file.Hooks[event], &groups) != nil || slices.ContainsFunc(groups, hasUnknownType) {
			return nil, fault.New("a hook of %s is malformed", event).
				AtOffset(text, bytes.Index(text, edit.Encode(event))).
				Try(`Give each hook the type "command", and its timeout in whole seconds.`)
		}
		all[event] = groups
	}
	return all, nil
}

func hasUnknownType(group target.HookGroup) bool {
	return slices.ContainsFunc(group.Hooks, func(handler target.HookHandler) bool {
		return !slices.Contains([]string{"command", "prompt", "agent", "mcp_tool"}, handler.Type)
	})
}

// examinedFile is the path by which Codex, started from this shell, knows the examined hooks.json.
func examinedFile(in *harness.Inspection) string {
	at := in.Location
	if fsutil.SamePlace(userDir(in.Machine), in.Dir) {
		at.Explicit = strings.TrimSpace(in.Machine.Getenv(variable)) != ""
	}
	return trustedFile(at)
}

// isOurs reports whether playbook installed a command.
func isOurs(in *harness.Inspection, command string) bool {
	return hookFile.Commands.Ours(in.Location, command) ||
		slices.ContainsFunc(in.Installed(claim.Hooks), func(r receipt.Record) bool { return r.ID == command })
}

// recordedHooks lists playbook's hooks with the trust that config.toml holds for them.
func recordedHooks(in *harness.Inspection, groups map[string][]target.HookGroup, user config) (hooks []Hook) {
	file := examinedFile(in)
	for _, event := range events {
		for g, group := range groups[event] {
			for h, handler := range group.Hooks {
				if !isOurs(in, handler.Command) {
					continue
				}
				key := trustKey(file, event, g, h)
				state := user.Hooks.State[key]
				hook := Hook{Key: key, Command: handler.Command, Enabled: state.isEnabled(), TrustStatus: "untrusted"}
				alone := target.HookGroup{Matcher: group.Matcher, Hooks: []target.HookHandler{handler}}
				if state.TrustedHash == trustHash(event, edit.Encode(alone)) {
					hook.TrustStatus = "trusted"
				}
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks
}

// judgeHooks names the events on which a hook is skipped, once for each reason.
func judgeHooks(in *harness.Inspection, hooks []Hook, user config) {
	var oursOff, oursUntrusted, theirsUntrusted eventList
	for _, hook := range hooks {
		ours := isOurs(in, hook.Command)
		trusted := hook.TrustStatus == "trusted" || hook.TrustStatus == "managed"
		switch {
		case ours && !hook.Enabled:
			oursOff.add(hook)
		case ours && !trusted:
			oursUntrusted.add(hook)
		case hook.Enabled && !trusted:
			theirsUntrusted.add(hook)
		}
	}
	const review = "Start `codex` and trust them in /hooks"
	path := hookFile.File.Path.At(in.Location)
	if oursOff != nil {
		failure := fault.New("playbook's hooks on %s are switched off", oursOff).In(user.path).
			Try("Switch them on in Codex's /hooks, or remove enabled = false under [hooks.state].")
		in.Report(harness.Broken, "hooks-off", failure)
	}
	if theirsUntrusted != nil {
		failure := fault.New("Codex skips your own hooks on %s, since they are not trusted", theirsUntrusted).In(path)
		in.Report(harness.Warning, "hooks-untrusted", failure.Try("%s.", review))
	}
	if oursUntrusted != nil {
		fix := review
		if !in.Shared() {
			fix += ", or run `playbook sync --" + trustFlag + "`"
		}
		failure := fault.New("Codex skips playbook's hooks on %s, since they are not trusted", oursUntrusted).In(path)
		in.Report(harness.Broken, "hooks-untrusted", failure.Try("%s.", fix))
	}
}

// eventList names the events of some hooks, each once.
type eventList []string

func (l *eventList) add(hook Hook) {
	parts := strings.Split(hook.Key, ":") // The file's path may hold colons too.
	event := parts[max(len(parts)-3, 0)]
	if !slices.Contains(*l, event) {
		*l = append(*l, event)
	}
}

func (l eventList) String() string { return strings.Join(l, ", ") }
