package content

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/fsutil"
	"playbook/internal/source/pathspec"
)

// everyLayer reads the layers with one extension under every profile, since a change of profile asks no questions.
// It passes over a faulty file, which is reported when its profile is loaded.
func (p *Playbook) everyLayer(base, extension string) (layers []layer) {
	in := p.input
	in.Report = func(error) {}
	for _, profile := range append([]string{""}, p.Profiles...) {
		in.Profile = profile
		found, _ := new(Playbook).readLayers(in, base, extension)
		for _, l := range found {
			if !slices.ContainsFunc(layers, func(known layer) bool { return known.path == l.path }) {
				layers = append(layers, l)
			}
		}
	}
	return layers
}

// CalledPaths lists what the hooks and MCP servers of any layer name in the repo.
func (p *Playbook) CalledPaths() (patterns []pathspec.Pattern) {
	for _, l := range p.everyLayer("playbook.toml", ".toml") {
		var settings struct {
			Hooks, MCP map[string]struct {
				Command string
				Args    []string
			}
		}
		if toml.Unmarshal(l.text, &settings) != nil {
			continue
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

// RulesFiles lists the files of the repo that the rules of any layer are made of, from the top and with slashes.
func (p *Playbook) RulesFiles() (files []string) {
	// The text and the warnings are thrown away, so git need not be asked what is private.
	j := &joiner{Input: p.input, root: fsutil.Real(p.Dir), seen: map[string]bool{}, playbook: new(Playbook)}
	j.Report = func(error) {}
	for _, l := range p.everyLayer("AGENTS.md", ".md") {
		if j.isPackGuide(l) {
			continue
		}
		j.out.Reset()
		_ = j.inline(l.path, l.text, l.private) // reported when its profile is loaded
	}
	for path := range j.seen {
		if inRepo, inside := fsutil.Within(j.root, path); inside {
			files = append(files, filepath.ToSlash(inRepo))
		}
	}
	return files
}
