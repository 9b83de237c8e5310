package source

import (
	"maps"
	"path"
	"slices"
	"strings"

	"playbook/internal/source/pathspec"
)

// calledFiles returns the set of files that a command may run: those that the patterns cover, those that a
// skill or subagent names in a command of its own, and whatever these mention or link to, however indirectly.
// The names also hold the files that have just been removed.
func calledFiles(files map[string]entry, names []string, called []pathspec.Pattern) (map[string]bool, error) {
	own, err := calledByItems(files)
	if err != nil {
		return nil, err
	}
	links := linkTargets(maps.Values(files))
	index := pathspec.NewIndex(names, slices.Collect(maps.Keys(links)))
	reached := map[string]bool{}
	queue := covered(names, throughLinks(slices.Concat(called, own), links))
	for len(queue) > 0 {
		file := queue[0]
		queue = queue[1:]
		if reached[file] {
			continue
		}
		reached[file] = true
		if links[file] != "" {
			targets := throughLinks([]pathspec.Pattern{pathspec.Pattern(file)}, links)
			queue = append(queue, covered(names, targets)...)
			continue
		}
		text, err := files[file].read()
		if err != nil {
			return nil, err
		}
		queue = append(queue, index.MentionedIn(file, string(text))...)
	}
	return reached, nil
}

func covered(names []string, patterns []pathspec.Pattern) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !pathspec.AnyCovers(patterns, name) })
}

// calledByItems lists the files that skills and subagents name in their hooks, servers and inline shell.
func calledByItems(files map[string]entry) (patterns []pathspec.Pattern, err error) {
	for file, e := range files {
		isSubagent := topFolder(file) == "agents" && isMarkdown(file)
		if path.Base(file) != "SKILL.md" && !isSubagent {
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
			// Any word could be a folder's name, so only files count.
			_, isFile := files[string(pattern.Clean())]
			if isFile || isMarkdown(string(pattern)) {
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
		if err != nil {
			return
		}
		pattern := pathspec.Pattern(target)
		if target == "." {
			pattern = pathspec.Everything
		}
		if !seen[pattern] {
			seen[pattern] = true
			patterns = append(patterns, pattern)
		}
	}
	// The list grows as it is read.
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
