package claude

import (
	"path/filepath"
	"slices"
	"sync"

	"playbook/internal/content"
	"playbook/internal/git"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// envFiles includes the checkout's settings, which a session in a subfolder or a worktree may get too.
func envFiles(m machine.Machine, dir string) (files []harness.EnvFile) {
	dirs := []string{dir}
	if found, ok := git.Find(dir); ok {
		dirs = slices.Compact(append(dirs, found.Root, found.Main()))
	}
	for _, dir := range dirs {
		folder := filepath.Join(dir, ".claude")
		if folder == userDir(m) || dir == m.Home {
			continue
		}
		files = append(files,
			envFile(filepath.Join(folder, "settings.local.json"), harness.UserOwnsUntracked),
			envFile(filepath.Join(folder, "settings.json"), harness.ProjectOwns))
	}
	return append(files, envFile(filepath.Join(userDir(m), "settings.json"), harness.UserOwns))
}

func envFile(path string, owner harness.EnvOwner) harness.EnvFile {
	variables := sync.OnceValue(func() map[string]string {
		text, _ := content.ReadHarnessText(path) // Claude Code cannot read it either.
		return settings{top: as[object](text)}.env()
	})
	return harness.EnvFile{Path: path, Owner: owner, Variables: variables}
}
