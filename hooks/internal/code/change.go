package code

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"playbook/hooks"
)

// Change is an edit to one file, with the project that holds it.
type Change struct {
	Project
	Path string                        // where the file is after the edit
	Edit hooks.FileEdit                // with the hunks of all the call's edits to this file
	read func() (text string, ok bool) // once, however many guards ask
}

// Changes lists the files that the call left edited, once each. It is empty before the call.
func Changes(call *hooks.Call) []Change {
	if call.Moment != hooks.AfterTool {
		return nil
	}
	return hooks.Once(call, func() (changes []Change) {
		indexOf := map[string]int{}
		for _, edit := range Edits(call) {
			if i, seen := indexOf[edit.FinalPath()]; seen {
				first := &changes[i].Edit
				first.Whole = first.Whole || edit.Whole
				first.Hunks = slices.Concat(first.Hunks, edit.Hunks)
			} else if !edit.Deleted {
				indexOf[edit.FinalPath()] = len(changes)
				changes = append(changes, NewChange(call, edit))
			}
		}
		return changes
	})
}

// NewChange places one edit in its project. It reads nothing of the file, so the edit may be still to come.
func NewChange(call *hooks.Call, edit hooks.FileEdit) Change {
	path := edit.FinalPath()
	project, _ := ProjectOf(call, filepath.Dir(path))
	read := sync.OnceValues(func() (string, bool) { return Read(path) })
	return Change{Project: project, Path: path, Edit: edit, read: read}
}

// Texts returns the file before and after the edit, for source that the project's people write and no glob excludes.
func (c Change) Texts(exclude []string) (before, after string, ok bool) {
	relative := c.Relative(c.Path)
	if !IsOwn(relative) || Matches(exclude, relative) {
		return "", "", false
	}
	after, ok = c.read()
	switch {
	case !ok || IsGenerated(after):
		return "", "", false
	case c.Edit.Original != nil:
		return Plain(*c.Edit.Original), after, true
	case c.Edit.Whole:
		return "", after, true
	}
	return undo(after, c.Edit.Hunks), after, true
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
