package source

import (
	"maps"
	"path"
	"slices"
	"strings"

	"playbook/internal/pathspec"
)

// calledFiles returns a test for the files that a command may run: those that the patterns cover, those that a
// skill or subagent names in a command of its own, and whatever a link among them leads to.
func calledFiles(files map[string]entry, called []pathspec.Pattern) (func(file string) bool, error) {
	own, err := calledByItems(files)
	if err != nil {
		return nil, err
	}
	patterns := throughLinks(slices.Concat(called, own), linkTargets(maps.Values(files)))
	return func(file string) bool { return pathspec.AnyCovers(patterns, file) }, nil
}

// calledByItems lists the Markdown files that skills and subagents name in their hooks, servers and inline shell.
func calledByItems(files map[string]entry) (patterns []pathspec.Pattern, err error) {
	for file, e := range files {
		if path.Base(file) != "SKILL.md" && (topFolder(file) != "agents" || !isMarkdown(file)) {
			continue
		}
		text, err := e.read()
		if err != nil {
			return nil, err
		}
		commands := slices.DeleteFunc(powers(text), func(field string) bool {
			return !containsAny(field, "hooks", "mcpServers")
		})
		all := strings.Join(append(commands, inlineCommands(text)...), "\n")
		named := pathspec.From(path.Dir(file), all)
		for _, installed := range pathspec.After("/skills", all) {
			named = append(named, "skills/"+installed)
		}
		for _, pattern := range named {
			if isMarkdown(string(pattern)) {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns, nil
}

// throughLinks adds the places that the patterns reach through a link, on the way or among what they cover.
func throughLinks(patterns []pathspec.Pattern, links map[string]string) []pathspec.Pattern {
	targetOf := func(path string) string { return links[path] }
	seen := map[pathspec.Pattern]bool{}
	add := func(from string) {
		target, err := followLink(from, targetOf)
		if err == nil && target == "." {
			target = string(pathspec.Everything)
		}
		if err == nil && !seen[pathspec.Pattern(target)] {
			seen[pathspec.Pattern(target)] = true
			patterns = append(patterns, pathspec.Pattern(target))
		}
	}
	for i := 0; i < len(patterns); i++ {
		add(string(patterns[i]))
		for link := range links {
			if patterns[i].Covers(link) {
				add(link)
			}
		}
	}
	return patterns
}
