package harness

import "playbook/internal/claim"

// Plugin describes the plugin to make.
type Plugin struct {
	Name        string // as the user chose it, or empty
	DefaultName string // for a folder that holds no plugin yet
	Description string
}

// InstallCommand claims a group that runs one command as it is written.
func (f HookFile) InstallCommand(s *Setup, part claim.Part, label string, entry GuardEntry, command string) {
	s.Add(f.group(part, label, entry, command))
}
