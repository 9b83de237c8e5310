package opencode

import (
	"cmp"
	"regexp"

	"playbook/adapters/internal/hookwire"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
)

// mentionedFiles lists the files that OpenCode attaches to a subagent's prompt, with no call of the read tool.
func mentionedFiles(m machine.Machine, dir, prompt string) (paths []string) {
	top := cmp.Or(m.Getenv("CLAUDE_PROJECT_DIR"), dir) // plugins/runner.js sets it to the worktree
	mention := regexp.MustCompile("(?:^|[^\\w`])@(\\.?[^\\s\\pZ`,.]*(?:\\.[^\\s\\pZ`,.]+)*)")
	for _, match := range mention.FindAllStringSubmatch(prompt, -1) {
		path := hookwire.Resolve(m, top, match[1])
		if fsutil.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
