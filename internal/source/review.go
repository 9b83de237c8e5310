package source

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"playbook/internal/source/pathspec"
)

// Change is a file whose new version needs consent. Old or New is nil where the file is absent.
type Change struct {
	Path, Reason string
	Old, New     []byte
}

// Review lists, in path order, what goes beyond Markdown text between two commits in the cache.
// If oldCommit is gone, everything counts as new. Other kinds of source have nothing to review.
// What hooks and servers name, which called covers, is never mere text. Nor is what those files name in turn.
func (s Store) Review(spec Spec, oldCommit, newCommit string, called ...pathspec.Pattern) ([]Change, error) {
	if spec.Kind != Git || oldCommit == newCommit {
		return nil, nil
	}
	repo := s.cache(spec)
	defer repo.Close()
	r, err := newReviewer(repo, oldCommit, newCommit, called)
	if err != nil {
		return nil, fmt.Errorf("cannot review %s: %w", spec.Location, err)
	}
	var changes []Change
	for _, file := range r.names {
		was := r.before[file]
		is := r.after[file]
		if was.hash == is.hash && was.mode == is.mode {
			continue
		}
		oldText, oldErr := was.read()
		newText, newErr := is.read()
		if err := cmp.Or(oldErr, newErr); err != nil {
			return nil, err
		}
		change := Change{Path: file, Old: oldText, New: newText}
		change.Reason = r.reason(change)
		if change.Reason == "" && r.contested[file] {
			change.Reason = "subagent that shares its name, where one of them has limits"
		}
		if change.Reason != "" {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// A reviewer knows the files of two commits, and which of them are more than they seem.
type reviewer struct {
	before, after map[string]entry
	names         []string // of both, sorted
	isDisguised   func(file string) bool
	called        map[string]bool
	contested     map[string]bool
}

func newReviewer(repo cache, oldCommit, newCommit string, called []pathspec.Pattern) (*reviewer, error) {
	after, err := repo.files(newCommit)
	if err != nil {
		return nil, err
	}
	before, _ := repo.files(oldCommit) // Without it, every file is reviewed as new.
	all := maps.Clone(after)
	maps.Copy(all, before)
	r := &reviewer{before: before, after: after, names: slices.Sorted(maps.Keys(all))}
	r.isDisguised = disguisedFiles(after)
	r.called, err = calledFiles(after, r.names, called)
	if err != nil {
		return nil, err
	}
	r.contested, err = contestedAgents(after)
	return r, err
}

// contestedAgents lists the subagents that share a name, where one has more than text in its frontmatter.
// Only one of them is installed, so a change to any could hand the name to one without those limits.
func contestedAgents(files map[string]entry) (map[string]bool, error) {
	byName := map[string][]string{}
	limited := map[string]bool{}
	for file, e := range files {
		if strings.ToLower(path.Dir(file)) != "agents" || !isMarkdown(file) {
			continue
		}
		text, err := e.read()
		if err != nil {
			return nil, err
		}
		name := declaredName(text)
		byName[name] = append(byName[name], file)
		limited[name] = limited[name] || len(powers(text)) > 0
	}
	contested := map[string]bool{}
	for name, holders := range byName {
		for _, file := range holders {
			contested[file] = name != "" && limited[name] && len(holders) > 1
		}
	}
	return contested, nil
}

// files lists a commit's files and links by their paths.
func (c cache) files(commit string) (map[string]entry, error) {
	entries, err := c.entries(commit)
	files := make(map[string]entry, len(entries))
	for _, e := range entries {
		if e.mode.IsFile() {
			files[e.path] = e
		}
	}
	return files, err
}

func isMarkdown(file string) bool { return strings.EqualFold(path.Ext(file), ".md") }

// reason says why a change needs consent, or returns "".
func (r *reviewer) reason(c Change) string {
	was := r.before[c.Path].mode
	is := r.after[c.Path].mode
	verb := "changed"
	if was == filemode.Empty {
		verb = "new"
	} else if is == filemode.Empty {
		verb = "removed"
	}
	switch {
	case was == filemode.Symlink || is == filemode.Symlink:
		return verb + " symlink"
	case bytes.Equal(c.Old, c.New) && verb == "changed":
		return "changed executable bit"
	case topFolder(c.Path) == "hooks":
		return verb + " hook file"
	case was == filemode.Executable || is == filemode.Executable:
		return verb + " executable"
	case !isMarkdown(c.Path):
		return verb + " file that is not Markdown"
	case r.isDisguised(c.Path):
		return verb + " file that a symlink exposes as a script or setting"
	case r.called[c.Path]:
		return verb + " file that a hook, server or inline command names"
	case bytes.HasPrefix(c.Old, []byte("#!")) || bytes.HasPrefix(c.New, []byte("#!")):
		return verb + " script"
	case is == filemode.Empty && topFolder(c.Path) != "agents":
		// A subagent is different: another file could take its name without its restrictions.
		return ""
	case bytes.IndexByte(c.Old, 0) >= 0 || bytes.IndexByte(c.New, 0) >= 0:
		return verb + " Markdown that is not UTF-8"
	case !slices.Equal(powers(c.Old), powers(c.New)):
		return "frontmatter that can grant tools, hooks or permissions"
	case topFolder(c.Path) == "agents" && len(powers(c.Old)) > 0 && declaredName(c.Old) != declaredName(c.New):
		return "renamed subagent, whose limits went with its name"
	case gainsCommand(c.Old, c.New):
		return "inline shell command"
	}
	return ""
}
