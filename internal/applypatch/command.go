package applypatch

import (
	"strings"

	"playbook/hooks"
)

// InCommand lists the edits of the patches that a shell command hands to apply_patch.
func InCommand(command, dir string) []hooks.FileEdit {
	before, patch, ok := strings.Cut(command, "*** Begin Patch")
	if !ok || !strings.Contains(before, "apply_patch") {
		return nil
	}
	return Parse(patch, dir)
}
