package target

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/harness"
)

// Variables is a harness that takes [env] as a table in a settings file.
type Variables struct {
	File File
	Key  []string // of the table
}

// Target implements Row.
func (v Variables) Target() harness.Target {
	return harness.Target{Install: v.install, Places: v.File.Places}
}

func (v Variables) install(s *harness.Setup) error {
	for _, name := range content.Names(s.Playbook.Env) {
		c := v.Claim(s.Location, claim.Env, name, s.Playbook.Env[name])
		c.Item = name
		c.Label = "env " + name
		s.AddSetting(c, "env", name)
	}
	return nil
}

// Claim is one variable of the table.
func (v Variables) Claim(at harness.Location, part claim.Part, name string, value any) claim.Claim {
	return v.File.At(at).Value(part, append(slices.Clone(v.Key), name), value)
}
