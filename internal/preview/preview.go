// Package preview shows a change as a unified diff, with the values of secrets masked.
package preview

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"playbook/internal/credential"
	"playbook/internal/fsutil"
)

// File is the diff of one file or link.
type File struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}

// Nodes compares two versions of what is at a path, file by file.
func Nodes(path string, before, after fsutil.Node) []File { return compare(path, before, after, Mask) }

// Mode is the diff of a file whose text stays the same.
func Mode(path string, before, after fsutil.Node) File {
	why := fmt.Sprintf("only the mode changes, from %04o to %04o", before.Mode.Perm(), after.Mode.Perm())
	return File{path, remark(path, path, why)}
}

// Folders compares two folders as versions of the one at path. One that has gone counts as empty.
func Folders(path, before, after string) ([]File, error) {
	old, err := fsutil.Load(before)
	if err != nil {
		return nil, err
	}
	now, err := fsutil.Load(after)
	return compare(path, old, now, credential.Mask), err
}

// Upstream compares two versions of a rules repo's file, either of which may be nil for absent.
func Upstream(path string, before, after []byte) []File {
	node := func(text []byte) fsutil.Node {
		if text == nil {
			return fsutil.Node{}
		}
		return fsutil.NewFile(text, 0o644)
	}
	return compare(path, node(before), node(after), credential.Mask)
}

func compare(path string, before, after fsutil.Node, mask func(string) string) (files []File) {
	old := leavesOf(path, before)
	now := leavesOf(path, after)
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !old[name].Equal(now[name]) {
			files = append(files, File{name, diffLeaves(name, old[name], now[name], mask)})
		}
	}
	return files
}

// leavesOf lists the files and links in a node, by path.
func leavesOf(path string, node fsutil.Node) map[string]fsutil.Node {
	leaves := map[string]fsutil.Node{}
	node.Walk(path, func(name string, leaf fsutil.Node) { leaves[name] = leaf })
	return leaves
}

func diffLeaves(path string, before, after fsutil.Node, mask func(string) string) string {
	label := func(node fsutil.Node) string {
		if node.Type == fsutil.Absent {
			return "/dev/null"
		}
		return path
	}
	if isBinary(before) || isBinary(after) {
		return fmt.Sprintf("Binary files %s and %s differ\n", label(before), label(after))
	}
	old := strings.ReplaceAll(text(before), "\x00", "")
	now := strings.ReplaceAll(text(after), "\x00", "")
	oldNear, nowNear := nearChanges(old, now)
	if diff := udiff.Unified(label(before), label(after), mask(oldNear), mask(nowNear)); diff != "" {
		return diff
	}
	why := "the text is the same, but not its mode or encoding"
	if old != now {
		why = "only a masked value differs"
	} else if now == "" {
		why = "an empty file"
	}
	return remark(label(before), label(after), why)
}

// remark stands in for a diff that has no lines to show.
func remark(from, to, why string) string {
	return fmt.Sprintf("--- %s\n+++ %s\n\\ %s\n", from, to, why)
}

// isBinary lets a script or UTF-16 pass for text, so that a NUL cannot hide what a shell or a harness would read.
func isBinary(node fsutil.Node) bool {
	if node.Type == fsutil.Program {
		return true
	}
	isScript := bytes.HasPrefix(node.Content, []byte("#!"))
	return !isScript && slices.Contains(node.Content, 0) && !utf8.Valid(fsutil.Text(node.Content))
}

func text(node fsutil.Node) string {
	if node.Type == fsutil.Link {
		return "link to " + node.Target + "\n"
	}
	return string(node.Content)
}
