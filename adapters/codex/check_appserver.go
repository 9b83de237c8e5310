package codex

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

const appServerLimit = 20 * time.Second

// askCodex has the app-server list the examined file's hooks. It fills its folder with state files, so it gets a
// scratch one with the hooks and the trust, and with no login, provider or server.
func askCodex(in *harness.Inspection, hooks []byte, user config) (HookList, error) {
	scratch, err := os.MkdirTemp("", "playbook-doctor-")
	if err != nil {
		return HookList{}, err
	}
	defer os.RemoveAll(scratch)
	scratch = fsutil.Real(scratch)

	// The app-server reads a project's file in place, and a copy of the user's.
	examined := examinedFile(in)
	seen := examined
	dir := in.Top
	projects := map[string]map[string]string{in.Top: {"trust_level": "trusted"}}
	if !in.Shared() {
		seen = filepath.Join(scratch, hooksName)
		dir = scratch
		projects = nil
		if err := os.WriteFile(seen, hooks, 0o600); err != nil {
			return HookList{}, err
		}
	}
	states := map[string]hookState{}
	for key, state := range user.Hooks.State {
		if position, inFile := strings.CutPrefix(key, examined+":"); inFile {
			states[seen+":"+position] = state
		}
	}
	text, err := toml.Marshal(map[string]any{"hooks": map[string]any{"state": states}, "projects": projects})
	if err != nil {
		return HookList{}, err
	}
	if err := os.WriteFile(filepath.Join(scratch, "config.toml"), text, 0o600); err != nil {
		return HookList{}, err
	}

	ctx, cancel := context.WithTimeout(context.Background(), appServerLimit)
	defer cancel()
	server := exec.CommandContext(ctx, "codex", AppServerArgs()...)
	server.Dir = scratch
	server.WaitDelay = time.Second
	server.Env = append(server.Environ(), variable+"="+scratch, "CODEX_SQLITE_HOME="+scratch)
	list, err := ListHooks(server, dir)
	list.Hooks = slices.DeleteFunc(list.Hooks, func(hook Hook) bool { return !strings.HasPrefix(hook.Key, seen+":") })
	for i, warning := range list.Warnings {
		list.Warnings[i] = strings.ReplaceAll(warning, seen, in.Show(examined))
	}
	return list, err
}
