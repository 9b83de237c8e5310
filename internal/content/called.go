package content

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/claim"
	"playbook/internal/lazy"
	"playbook/internal/source/pathspec"
)

// RepoMark stands for the rules repo's path in the command of a hook or an MCP server.
const RepoMark = "{repo}"

var repoPath = lazy.Pattern(`\{repo\}["']?/([^\s"';&|<>()]+)`)

// FilesNamedIn lists the paths in the repo that a command names outright, with no variable or wildcard.
func FilesNamedIn(command string) (names []string) {
	for _, match := range repoPath().FindAllStringSubmatch(command, -1) {
		if !strings.ContainsAny(match[1], "$*?[{`\\") && filepath.IsLocal(match[1]) {
			names = append(names, path.Clean(match[1]))
		}
	}
	return names
}

// commands lists the command of each hook, and each word of each server, as far as these parts are given.
func (p *Playbook) commands(parts ...claim.Part) (commands []string) {
	if slices.Contains(parts, claim.Hooks) {
		for _, name := range Names(p.Hooks) {
			commands = append(commands, p.Hooks[name].Command)
		}
	}
	if slices.Contains(parts, claim.MCP) {
		for _, name := range Names(p.MCP) {
			commands = append(commands, p.MCP[name].Words()...)
		}
	}
	return commands
}

// CalledEntries lists the repo's top-level files and folders that the commands of these parts name through RepoMark,
// under this profile. hooks/ is always among them then, since a script may run its neighbours.
func (p *Playbook) CalledEntries(parts ...claim.Part) (names []string) {
	for _, command := range p.commands(parts...) {
		if strings.Contains(command, RepoMark) {
			names = append(names, scriptsFolder)
		}
		for _, file := range FilesNamedIn(command) {
			top, _, _ := strings.Cut(file, "/")
			names = append(names, top)
		}
	}
	slices.Sort(names)
	isMissing := func(name string) bool { return name == "." || !p.tree.exists(name) }
	return slices.DeleteFunc(slices.Compact(names), isMissing)
}

// CalledPaths lists what the hooks and MCP servers of any profile may read in the repo. Consent rests on it, so unlike
// FilesNamedIn it turns a variable or a wildcard into a pattern.
func (p *Playbook) CalledPaths() (patterns []pathspec.Pattern) {
	for _, l := range p.everyLayer(settingsFile) {
		var settings struct {
			Hooks, MCP map[string]struct {
				Command string
				Args    []string
			}
		}
		if toml.Unmarshal(l.text, &settings) != nil {
			continue // It is reported when its profile is loaded.
		}
		for _, hook := range settings.Hooks {
			patterns = append(patterns, pathsIn(hook.Command)...)
		}
		for _, server := range settings.MCP {
			patterns = append(patterns, pathsIn(server.Command+"\n"+strings.Join(server.Args, "\n"))...)
		}
	}
	return patterns
}

// pathsIn also knows the two other ways to the repo's files: an installed skill, and the repo's stable path.
func pathsIn(command string) []pathspec.Pattern {
	installed := strings.NewReplacer(
		".claude/skills/", RepoMark+"/skills/",
		".agents/skills/", RepoMark+"/skills/",
		"playbook/current", RepoMark,
	)
	return pathspec.After(RepoMark, installed.Replace(command))
}
