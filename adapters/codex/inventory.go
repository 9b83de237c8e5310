package codex

import (
	"encoding/json"

	"playbook/adapters/internal/inventory"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

func userItems(v *harness.Inventory) error {
	if err := addRulesFiles(v); err != nil {
		return err
	}
	inventory.Skills(v, skills)
	inventory.Agents(v, agents, readAgent)
	config, err := configFile.At(v.Location).Read()
	if err != nil {
		return err
	}
	// Carrying a hook that Codex does not run would switch it on.
	whyNot := func(event string, group, handler int, view json.RawMessage) string {
		var state hookState
		value, _ := config.Get(edit.Key{"hooks", "state", trustKey(trustedFile(v.Location), event, group, handler)})
		if json.Unmarshal(value, &state) != nil || state.TrustedHash != trustHash(event, view) || !state.isEnabled() {
			return "it is untrusted or switched off in Codex"
		}
		return ""
	}
	if err := inventory.Hooks(v, hookFile, inventory.Trust{Flag: trustFlag, WhyNot: whyNot}); err != nil {
		return err
	}
	return inventory.Variables(v, variables)
}

// addRulesFiles leaves both files alone where one hides the other, since emptying it would wake the hidden rules.
func addRulesFiles(v *harness.Inventory) error {
	if err := inventory.Rules(v, rulesFile); err != nil {
		return err
	}
	hidden := len(v.Items)
	if err := inventory.Rules(v, overrideFile); err != nil {
		return err
	}
	if hidden > 0 && len(v.Items) > hidden {
		for i := range v.Items {
			v.Items[i].WhyNotCopied = overrideName + " hides " + rulesName + "; merge the two first"
		}
	}
	return nil
}
