package codex

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

const appServerLimit = 20 * time.Second

// checkHooks finds out whether Codex would run the hooks in the file that playbook installs into.
func checkHooks(in *harness.Inspection, user config) {
	if !checkFeature(in, user) {
		return
	}
	file := hookFile(in.Location)
	text, err := fsutil.ReadFile(file.Path)
	if text == nil || err != nil {
		return // Doctor reports what is missing from it.
	}
	groups, failure := readGroups(text)
	if failure != nil {
		failure.Err = errors.New(failure.Err.Error() + ", so Codex ignores every hook in the file")
		in.Report(in.HookLevel(), harness.Ignored, failure.In(file.Path))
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
		in.Report(harness.Warning, "app-server", fault.New("Codex did not list its hooks, so their trust was read from config.toml: %w", err).
			Try("See that `codex app-server` starts, or update Codex."))
		list.Hooks = recorded
	case list.Hooks == nil:
		in.Report(in.HookLevel(), harness.Ignored, fault.New("%s", strings.Join(append([]string{"Codex lists no hook from this file"}, list.Warnings...), ": ")).
			In(file.Path).Try("Correct the file. /hooks in Codex shows what it has loaded."))
	default:
		for _, warning := range list.Warnings {
			in.Report(harness.Warning, "hook-ignored", fault.New("Codex warns: %s", warning).Try("Correct that entry, or remove it."))
		}
	}
	judgeHooks(in, list.Hooks, user)
}

// checkFeature reports whether Codex reads the examined hooks at all here.
func checkFeature(in *harness.Inspection, user config) bool {
	deciding := user
	for _, scope := range in.Scopes()[1:] {
		if user.trustIn(in) == "trusted" {
			if project, _ := readConfig(in, scope); project.hooksOn() != nil {
				deciding = project
			}
		} else if in.Shared() && (in.Owns(hookFile(scope).Path) || in.Owns(configFile(scope).Path)) {
			in.Report(harness.Broken, "hooks-untrusted", fault.New("Codex reads no hooks or settings here, since you have not trusted the project").
				In(inFolder(scope)).Try("Start `codex` in the project, and trust the folder when it asks."))
			return false
		}
	}
	if on := deciding.hooksOn(); on != nil && !*on {
		in.Report(in.HookLevel(), "hooks-off", fault.New("[features] turns off every hook, the guards among them").In(deciding.path).Try("Remove hooks = false."))
		return false
	}
	return true
}

// readGroups refuses what makes Codex drop the file.
func readGroups(text []byte) (map[string][]harness.HookGroup, *fault.Error) {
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
	all := map[string][]harness.HookGroup{}
	for _, event := range events() {
		var groups []harness.HookGroup
		malformed := file.Hooks[event] != nil && json.Unmarshal(file.Hooks[event], &groups) != nil
		for _, group := range groups {
			malformed = malformed || slices.ContainsFunc(group.Hooks, func(handler harness.HookHandler) bool {
				return !slices.Contains([]string{"command", "prompt", "agent", "mcp_tool"}, handler.Type)
			})
		}
		if all[event] = groups; malformed {
			return nil, fault.New("a hook of %s is malformed", event).AtOffset(text, bytes.Index(text, edit.Encode(event))).
				Try(`Give each hook the type "command", and its timeout in whole seconds.`)
		}
	}
	return all, nil
}

// hooksKey is the path by which Codex, started from this shell, knows the examined file.
func hooksKey(in *harness.Inspection) string {
	named := strings.TrimSpace(in.Machine.Getenv(variable)) != ""
	if here := userDir(in.Machine); fsutil.Real(here) != fsutil.Real(in.Dir) {
		named = in.Explicit
	}
	if !in.Shared() && named {
		return filepath.Join(fsutil.Real(in.Dir), "hooks.json")
	}
	return hookFile(in.Location).Path
}

// isOurs reports whether playbook installed a command.
func isOurs(in *harness.Inspection, command string) bool {
	return hookFile(in.Location).Ours(command) ||
		slices.ContainsFunc(in.Installed(claim.Hooks), func(r receipt.Record) bool { return r.ID == command })
}

// recordedHooks lists playbook's hooks with the trust that config.toml holds for them.
func recordedHooks(in *harness.Inspection, groups map[string][]harness.HookGroup, user config) (hooks []Hook) {
	for _, event := range events() {
		for g, group := range groups[event] {
			for h, handler := range group.Hooks {
				if !isOurs(in, handler.Command) {
					continue
				}
				hook := Hook{Key: fmt.Sprintf("%s:%s:%d:%d", hooksKey(in), snakeCase(event), g, h), Command: handler.Command, TrustStatus: "untrusted"}
				state := user.Hooks.State[hook.Key]
				hook.Enabled = state.Enabled == nil || *state.Enabled
				if state.TrustedHash == trustHash(event, edit.Encode(harness.HookGroup{Matcher: group.Matcher, Hooks: group.Hooks[h : h+1]})) {
					hook.TrustStatus = "trusted"
				}
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks
}

// askCodex has the app-server list the examined file's hooks. It fills its folder with state files, so it gets a scratch one
// with the hooks and the trust, and with no login, provider or server.
func askCodex(in *harness.Inspection, hooks []byte, user config) (HookList, error) {
	scratch, err := os.MkdirTemp("", "playbook-doctor-")
	if err != nil {
		return HookList{}, err
	}
	defer os.RemoveAll(scratch)
	scratch = fsutil.Real(scratch)
	known, dir := hooksKey(in), in.Top
	seen, projects := known, map[string]map[string]string{in.Top: {"trust_level": "trusted"}}
	if !in.Shared() {
		seen, dir, projects = filepath.Join(scratch, "hooks.json"), scratch, nil
		if err := os.WriteFile(seen, hooks, 0o600); err != nil {
			return HookList{}, err
		}
	}
	states := map[string]hookState{}
	for key, state := range user.Hooks.State {
		if position, inFile := strings.CutPrefix(key, known+":"); inFile {
			states[seen+":"+position] = state
		}
	}
	text, err := toml.Marshal(map[string]any{"hooks": map[string]any{"state": states}, "projects": projects})
	if err == nil {
		err = os.WriteFile(filepath.Join(scratch, "config.toml"), text, 0o600)
	}
	if err != nil {
		return HookList{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), appServerLimit)
	defer cancel()
	server := exec.CommandContext(ctx, "codex", AppServerArgs()...)
	server.Dir, server.WaitDelay = scratch, time.Second
	server.Env = append(server.Environ(), variable+"="+scratch, "CODEX_SQLITE_HOME="+scratch)
	list, err := ListHooks(server, dir)
	if list.Hooks = slices.DeleteFunc(list.Hooks, func(hook Hook) bool { return !strings.HasPrefix(hook.Key, seen+":") }); len(list.Hooks) == 0 {
		list.Hooks = nil
	}
	for i, warning := range list.Warnings {
		list.Warnings[i] = strings.ReplaceAll(warning, seen, in.Show(known))
	}
	return list, err
}

// judgeHooks names the events on which a hook is skipped, once for playbook's hooks and once for the user's.
func judgeHooks(in *harness.Inspection, hooks []Hook, user config) {
	const off, untrusted, theirs = "off", "untrusted", "theirs"
	skipped := map[string][]string{}
	for _, hook := range hooks {
		parts, ours := strings.Split(hook.Key, ":"), isOurs(in, hook.Command)
		why := ""
		switch trusted := hook.TrustStatus == "trusted" || hook.TrustStatus == "managed"; {
		case ours && !hook.Enabled:
			why = off
		case ours && !trusted:
			why = untrusted
		case hook.Enabled && !trusted:
			why = theirs
		}
		if event := parts[max(len(parts)-3, 0)]; why != "" && !slices.Contains(skipped[why], event) {
			skipped[why] = append(skipped[why], event)
		}
	}
	path, review := hookFile(in.Location).Path, "Start `codex` and trust them in /hooks"
	for _, why := range content.Names(skipped) {
		on := strings.Join(skipped[why], ", ")
		switch why {
		case off:
			in.Report(harness.Broken, "hooks-off", fault.New("playbook's hooks on %s are switched off", on).In(user.path).
				Try("Switch them on in Codex's /hooks, or remove enabled = false under [hooks.state]."))
		case untrusted:
			fix := review + "."
			if !in.Shared() {
				fix = review + ", or run `playbook sync --" + trustFlag + "`."
			}
			in.Report(harness.Broken, "hooks-untrusted", fault.New("Codex skips playbook's hooks on %s, since they are not trusted", on).In(path).Try("%s", fix))
		default:
			in.Report(harness.Warning, "hooks-untrusted", fault.New("Codex skips your own hooks on %s, since they are not trusted", on).In(path).Try("%s.", review))
		}
	}
}
