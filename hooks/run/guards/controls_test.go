package guards_test

import (
	"playbook/adapters"
	"playbook/hooks/run/guards"
)

// The adapters import this package, so only an outside test file can hand their controls to the others.
func init() { guards.AdapterControls = adapters.Controls }
