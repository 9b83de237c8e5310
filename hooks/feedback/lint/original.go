package lint

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/state"
	"playbook/hooks/shell"
)

// Most harnesses do not say what a file held before an edit, so its text is kept from one hook to the next.
const originalEntry = "lint-original"

// saveOriginals keeps the text of each file that the call is about to edit, if a tool will run on it.
func saveOriginals(call *hooks.Call) {
	if call.Denied {
		return
	}
	seen := map[string]bool{}
	for _, edit := range code.Edits(call) {
		path := edit.FinalPath()
		if edit.Deleted || seen[path] {
			continue
		}
		seen[path] = true
		if len(toolsFor(code.NewChange(call, edit), call.Policy.Guards.Lint)) == 0 {
			continue
		}
		entry := state.Of(call, originalEntry, path)
		if text, ok := textBefore(call, edit); ok {
			entry.Store(text)
		} else {
			entry.Remove()
		}
	}
}

// textBefore returns the text that an edit starts from, which is empty for a new file.
func textBefore(call *hooks.Call, edit hooks.FileEdit) (text string, ok bool) {
	// A source that does not exist yet is most often the command's own backup of this file.
	if text, ok := code.ReadExact(copiedFrom(call, edit.Path)); ok {
		return text, true
	}
	if _, err := os.Lstat(edit.Path); errors.Is(err, fs.ErrNotExist) {
		// Unless the edit writes all of the file, an earlier part of the command supplies the rest.
		return "", edit.Whole
	}
	return code.ReadExact(edit.Path)
}

// copiedFrom returns the file that a shell command moves or copies to the path, or "".
func copiedFrom(call *hooks.Call, path string) string {
	for _, cmd := range shell.Of(call).Commands {
		_, subcommand, args := cmd.Git()
		if cmd.Is("mv cp") {
			args = cmd.Args
		} else if subcommand != "mv" {
			continue
		}
		operands := shell.ParseFlags(args, "").Operands
		if len(operands) != 2 {
			continue
		}
		source := cmd.Path(operands[0])
		target := cmd.Path(operands[1])
		if path == target || path == filepath.Join(target, filepath.Base(source)) {
			return source
		}
	}
	return ""
}

// takeOriginal returns the file's text before the edit, and forgets it.
func takeOriginal(call *hooks.Call, change code.Change) (text string, ok bool) {
	saved, wasSaved := state.Of(call, originalEntry, change.Path).Take()
	given := change.Edit.Original
	if given == nil {
		return saved, wasSaved
	}
	// The saved text has the exact bytes, but the user may have changed the file while the edit awaited approval.
	if wasSaved && code.Plain(saved) == code.Plain(*given) {
		return saved, true
	}
	return *given, true
}

// dropOriginals forgets the texts that were saved for edits which were refused or failed.
func dropOriginals(call *hooks.Call) {
	if !call.AgentsRunning {
		state.RemoveAll(call, originalEntry)
	}
}
