package source

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"playbook/internal/fault"
	"playbook/internal/source/pathspec"
)

// topFolder is in lower case, since on most Macs Hooks/ is hooks/.
func topFolder(file string) string {
	top, _, _ := strings.Cut(path.Clean(file), "/")
	return strings.ToLower(top)
}

// Reach is the part of a repo that playbook reads, in place or through links.
type Reach []pathspec.Pattern

// NewReach takes each link's target by its path, the names that are read at the top, and what else the layers name.
func NewReach(links map[string]string, rootNames []string, named ...pathspec.Pattern) Reach {
	for _, name := range rootNames {
		named = append(slices.Clip(named), pathspec.Pattern(strings.ToLower(name)))
	}
	patterns := throughLinks(named, links)
	// A link to the repo's top does not make everything in it content.
	return slices.DeleteFunc(patterns, func(p pathspec.Pattern) bool { return p == pathspec.Everything })
}

// Touches reports whether a file or folder is read, in whole or in part.
func (r Reach) Touches(path string) bool {
	return slices.ContainsFunc(r, func(read pathspec.Pattern) bool {
		return read.Covers(path) || pathspec.Pattern(path).Covers(string(read.Clean()))
	})
}

func isSubmodule(e entry) bool { return e.mode == filemode.Submodule }

// checkSubmodules refuses one that playbook would read, since a snapshot leaves it out.
func checkSubmodules(entries []entry, rootNames []string) error {
	if !slices.ContainsFunc(entries, isSubmodule) {
		return nil
	}
	reach := NewReach(linkTargets(slices.Values(entries)), rootNames)
	for _, e := range entries {
		if isSubmodule(e) && reach.Touches(e.path) {
			return fault.New("%q is a submodule, whose files playbook does not fetch", e.path).
				Try("Commit its files to the rules repo, " +
					"or clone with --recurse-submodules and name the checkout with --from.")
		}
	}
	return nil
}
