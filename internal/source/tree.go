package source

import (
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"playbook/internal/fault"
)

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
		if e.path = prefix + name; hostile(name) {
			return nil, fault.New("%q is not a safe file name", e.path).Try(fixUpstream)
		}
		if entries = append(entries, e); len(entries) > maxEntries {
			return nil, fault.New("the repo holds more than %d files and folders", maxEntries).Try(fixUpstream)
		}
		if e.mode == filemode.Dir {
			if entries, err = c.appendTree(entries, e.path+"/", e.hash); err != nil {
				return nil, err
			}
		}
	}
	return entries, nil
}

func (c cache) opener(kind plumbing.ObjectType, id plumbing.Hash) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		found, err := c.EncodedObject(kind, id)
		if err != nil {
			return nil, err
		}
		return found.Reader()
	}
}

func hostile(name string) bool {
	// macOS ignores invisible characters in a name, and Windows ignores streams and trailing dots and spaces.
	plain, _, _ := strings.Cut(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name), ":")
	plain = strings.TrimRight(plain, ". ")
	const finderIcon = "Icon\r"
	return plain == ".git" || plain == "git~1" || name == "." || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) ||
		strings.ContainsFunc(name, unicode.IsControl) && name != finderIcon
}

// exportable lists what a snapshot of the commit holds, having checked it against the limits.
func (c cache) exportable(commit string) ([]entry, error) {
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
		switch total += blob.Size(); {
		case e.mode == filemode.Symlink && (blob.Size() == 0 || blob.Size() > maxLinkSize):
			return nil, fault.New("the symlink %q has no usable target", e.path).Try(fixUpstream)
		case blob.Size() > maxFileSize:
			return nil, fault.New("%q is larger than %d MB", e.path, maxFileSize>>20).Try(fixUpstream)
		case total > maxTreeSize:
			return nil, fault.New("the repo's files are larger than %d GB in all", maxTreeSize>>30).Try(fixUpstream)
		}
	}
	if err := checkSubmodules(entries); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, isSubmodule), nil
}

func readNames() []string {
	return strings.Fields("skills agents hooks profiles instincts automations templates agents.md playbook.toml")
}

// IsRead reports whether playbook reads a path.
func IsRead(file string) bool { return slices.Contains(readNames(), topFolder(file)) }

// topFolder is in lower case, since on most Macs Hooks/ is hooks/.
func topFolder(file string) string {
	top, _, _ := strings.Cut(path.Clean(file), "/")
	return strings.ToLower(top)
}
