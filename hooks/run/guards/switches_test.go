package guards

import (
	"testing"

	"playbook/hooks"
)

// A switch that is missing from the list would be obeyed when a project sets it.
func TestEverySwitchIsListed(t *testing.T) {
	for _, guard := range All() {
		for _, name := range guard.OffWith {
			if !hooks.IsSwitch(name) {
				t.Errorf("hooks.SwitchVariables lacks %s, which switches off %s", name, guard.Name)
			}
		}
	}
}
