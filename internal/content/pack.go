package content

import (
	"os"
	"path/filepath"
	"slices"

	"playbook/internal/fsutil"
)

// DeclaresRules reports whether a source says that it is a rules repo, by having a file that only playbook reads.
func DeclaresRules(dir string) bool { return hasAny(dir, "playbook.toml") || hasProfiles(dir) }

func hasProfiles(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, "profiles"))
	return err == nil && info.IsDir()
}

// HasPluginManifest reports whether a source is published as a plugin or a marketplace.
func HasPluginManifest(dir string) bool {
	return hasAny(dir,
		".claude-plugin/plugin.json", ".claude-plugin/marketplace.json",
		".codex-plugin/plugin.json", ".agents/plugins/marketplace.json",
		".cursor-plugin/plugin.json", ".cursor-plugin/marketplace.json",
		".github/plugin/plugin.json", ".github/plugin/marketplace.json",
		"gemini-extension.json", "plugin.json",
	)
}

func hasAny(dir string, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return fsutil.Exists(filepath.Join(dir, path)) })
}
