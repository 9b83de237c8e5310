package applypatch

import (
	"cmp"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// InCommand lists the edits of the patches that a shell command hands to apply_patch.
func InCommand(command string, context shell.Context) []hooks.FileEdit {
	if !strings.Contains(command, "*** Begin Patch") {
		return nil
	}
	var edits []hooks.FileEdit
	for _, run := range shell.Parse(command, context).Commands {
		if !run.Is("apply_patch applypatch") || run.Remote {
			continue
		}
		patch := run.Stdin().Text
		if len(run.Args) > 0 {
			patch = run.Args[0].Text
		}
		edits = append(edits, Parse(patch, cmp.Or(run.Dir, context.Dir))...)
	}
	return edits
}
