package code

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"playbook/hooks"
)

// Change is a file that the call has just edited.
type Change struct {
	Project
	Path string
	edit hooks.FileEdit
	read func() (text string, ok bool) // once, however many guards ask
}

// Changes lists the files that the call left edited, once each. It is empty before the call.
func Changes(call *hooks.Call) []Change {
	if call.Moment != hooks.AfterTool {
		return nil
	}
	return hooks.Once(call, func() (changes []Change) {
		seen := map[string]int{}
		for _, edit := range Edits(call) {
			path := cmp.Or(edit.MovedTo, edit.Path)
			if i, again := seen[path]; again {
				merged := &changes[i].edit
				merged.Whole, merged.Hunks = merged.Whole || edit.Whole, slices.Concat(merged.Hunks, edit.Hunks)
			} else if !edit.Deleted {
				project, _ := ProjectOf(call, filepath.Dir(path))
				read := sync.OnceValues(func() (string, bool) { return Read(path) })
				seen[path], changes = len(changes), append(changes, Change{project, path, edit, read})
			}
		}
		return changes
	})
}

// Original returns the text before the edit, where the harness gives it.
func (c Change) Original() (text string, ok bool) {
	if c.edit.Original == nil {
		return "", false
	}
	return *c.edit.Original, true
}

// Hunks returns the text that the edit itself holds. An edit by a script, such as sed's, has none.
func (c Change) Hunks() []hooks.Hunk { return c.edit.Hunks }

// SameText reports whether two texts differ at most in their line ends and byte order marks.
func SameText(a, b string) bool { return Plain(a) == Plain(b) }

// Texts returns the file before and after the edit, for source that the project's people write and no glob excludes.
func (c Change) Texts(exclude []string) (before, after string, ok bool) {
	if relative := c.Relative(c.Path); !IsOwn(relative) || Matches(exclude, relative) {
		return "", "", false
	}
	after, ok = c.read()
	switch {
	case !ok || IsGenerated(after):
		return "", "", false
	case c.edit.Original != nil:
		return Plain(*c.edit.Original), after, true
	case c.edit.Whole:
		return "", after, true
	}
	return undo(after, c.edit.Hunks), after, true
}

// undo takes hunks back out of a text. One that cannot be found counts as having always been there.
func undo(text string, hunks []hooks.Hunk) string {
	var before strings.Builder
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	for _, hunk := range hunks {
		added := Plain(hunk.New)
		at := strings.Index(text, added)
		if hunk.Old == "" { // with no context, text goes at the end
			at = strings.LastIndex(text, added)
		}
		if at >= 0 {
			before.WriteString(text[:at] + Plain(hunk.Old))
			text = text[at+len(added):]
		}
	}
	return before.String() + text
}
