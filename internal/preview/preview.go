// Package preview shows a change as a unified diff, with the values of secrets masked.
package preview

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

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
	const form = "--- %s\n+++ %[1]s\n\\ only the mode changes, from %04o to %04o\n"
	return File{path, fmt.Sprintf(form, path, before.Mode.Perm(), after.Mode.Perm())}
}

// Folders compares two folders as versions of the one at path. One that has gone counts as empty.
func Folders(path, before, after string) ([]File, error) {
	old, err := fsutil.Load(before)
	if err != nil {
		return nil, err
	}
	now, err := fsutil.Load(after)
	return compare(path, old, now, MaskCredentials), err
}

// Upstream compares two versions of a rules repo's file, either of which may be nil for absent.
func Upstream(path string, before, after []byte) []File {
	node := func(text []byte) fsutil.Node {
		if text == nil {
			return fsutil.Node{}
		}
		return fsutil.NewFile(text, 0o644)
	}
	return compare(path, node(before), node(after), MaskCredentials)
}

func compare(path string, before, after fsutil.Node, mask func(string) string) (files []File) {
	versions := map[string][2]fsutil.Node{}
	for side, node := range []fsutil.Node{before, after} {
		node.Walk(path, func(name string, leaf fsutil.Node) {
			pair := versions[name]
			pair[side] = leaf
			versions[name] = pair
		})
	}
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		if pair := versions[name]; !pair[0].Equal(pair[1]) {
			files = append(files, File{name, leaves(name, pair[0], pair[1], mask)})
		}
	}
	return files
}

func leaves(path string, before, after fsutil.Node, mask func(string) string) string {
	label := func(node fsutil.Node) string {
		if node.Type == fsutil.Absent {
			return "/dev/null"
		}
		return path
	}
	if isBinary(before) || isBinary(after) {
		return fmt.Sprintf("Binary files %s and %s differ\n", label(before), label(after))
	}
	old, now := strings.ReplaceAll(text(before), "\x00", ""), strings.ReplaceAll(text(after), "\x00", "")
	oldNear, nowNear := nearChanges(old, now)
	if diff := udiff.Unified(label(before), label(after), mask(oldNear), mask(nowNear)); diff != "" {
		return diff
	}
	why := "only a masked value differs"
	if old == now {
		why = "the text is the same, but not its mode or encoding"
		if now == "" {
			why = "an empty file"
		}
	}
	return strings.Join([]string{"--- " + label(before), "+++ " + label(after), `\ ` + why, ""}, "\n")
}

// isBinary lets a script or UTF-16 pass for text, so that a NUL cannot hide what a shell or a harness would read.
func isBinary(node fsutil.Node) bool {
	content := text(node)
	return node.Type == fsutil.Program || strings.Contains(content, "\x00") && !utf8.ValidString(content) &&
		!slices.ContainsFunc([]string{"#!", "\xff\xfe", "\xfe\xff"}, func(start string) bool { return strings.HasPrefix(content, start) })
}

func text(node fsutil.Node) string {
	if node.Type == fsutil.Link {
		return "link to " + node.Target + "\n"
	}
	return string(node.Content)
}
