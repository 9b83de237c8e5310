package source

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"playbook/internal/fault"
)

const fixUpstream = "Correct that in the rules repo, or name an earlier commit with --ref."

// Limits on a snapshot.
const (
	maxEntries  = 100_000
	maxDepth    = 64
	maxFileSize = 100 << 20
	maxTreeSize = 1 << 30
	maxLinkSize = 1 << 10
)

// entries lists a commit's tree, and refuses names that are unsafe to write.
func (c cache) entries(commit string) ([]entry, error) {
	id, err := c.peel(plumbing.NewHash(commit))
	if err != nil {
		return nil, err
	}
	tree, err := c.target(plumbing.CommitObject, id)
	if err != nil {
		return nil, err
	}
	return c.appendTree(nil, "", tree)
}

func (c cache) appendTree(entries []entry, prefix string, id plumbing.Hash) ([]entry, error) {
	if strings.Count(prefix, "/") > maxDepth {
		return nil, fault.New("%q is more than %d folders deep", prefix, maxDepth).Try(fixUpstream)
	}
	children, err := c.children(id)
	if err != nil {
		return nil, err
	}
	for _, e := range children {
		name := e.path
		e.path = prefix + name
		if !isSafeName(name) {
			return nil, fault.New("%q is not a safe file name", e.path).Try(fixUpstream)
		}
		entries = append(entries, e)
		if len(entries) > maxEntries {
			return nil, fault.New("the repo holds more than %d files and folders", maxEntries).Try(fixUpstream)
		}
		if e.mode == filemode.Dir {
			entries, err = c.appendTree(entries, e.path+"/", e.hash)
			if err != nil {
				return nil, err
			}
		}
	}
	return entries, nil
}

func isSafeName(name string) bool {
	if name == "." || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return false
	}
	const finderIcon = "Icon\r"
	if strings.ContainsFunc(name, unicode.IsControl) && name != finderIcon {
		return false
	}
	return !couldBeDotGit(name)
}

// couldBeDotGit knows that macOS ignores invisible characters in a name, and that Windows ignores streams and
// trailing dots and spaces, and has short names.
func couldBeDotGit(name string) bool {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	plain, _, _ := strings.Cut(visible, ":")
	plain = strings.TrimRight(plain, ". ")
	return plain == ".git" || plain == "git~1"
}

// exportable lists what a snapshot of the commit holds, having checked it against the limits.
func (c cache) exportable(commit string, rootNames []string) ([]entry, error) {
	entries, err := c.entries(commit)
	if err != nil {
		return nil, err
	}
	var total int64
	for _, e := range entries {
		if !e.mode.IsFile() {
			continue
		}
		blob, err := c.EncodedObject(plumbing.BlobObject, e.hash)
		if err != nil {
			return nil, err
		}
		total += blob.Size()
		switch {
		case e.mode == filemode.Symlink && (blob.Size() == 0 || blob.Size() > maxLinkSize):
			return nil, fault.New("the symlink %q has no usable target", e.path).Try(fixUpstream)
		case blob.Size() > maxFileSize:
			return nil, fault.New("%q is larger than %d MB", e.path, maxFileSize>>20).Try(fixUpstream)
		case total > maxTreeSize:
			return nil, fault.New("the repo's files are larger than %d GB in all", maxTreeSize>>30).Try(fixUpstream)
		}
	}
	if err := checkSubmodules(entries, rootNames); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, isSubmodule), nil
}
