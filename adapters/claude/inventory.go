package claude

import (
	"path/filepath"
	"strings"

	"playbook/adapters/internal/inventory"
	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

func userItems(v *harness.Inventory) error {
	if err := inventory.Rules(v, claudeFile); err != nil {
		return err
	}
	inventory.RuleFiles(v, target.Path{User: "rules", Project: ".claude/rules"}, "paths")
	inventory.Skills(v, skills)
	inventory.Agents(v, agents, readAgent)
	if err := inventory.Hooks(v, hookFile, inventory.Trust{}); err != nil {
		return err
	}
	return inventory.Variables(v, variables)
}

func readAgent(path string, text []byte) (agent content.Agent, markdown []byte, whyNot string) {
	agent, err := content.ReadAgent(filepath.Split(path))
	if err != nil {
		agent.Name = strings.TrimSuffix(filepath.Base(path), ".md")
		whyNot = "its frontmatter is not valid YAML with a name and a description"
	}
	return agent, text, whyNot
}

func pluginSwitches(at harness.Location) (slots []claim.Slot) {
	const key = "enabledPlugins"
	file := settingsFile.At(at)
	var enabled map[string]bool
	target.Decode(file, &enabled, key)
	for _, name := range content.Names(enabled) {
		if enabled[name] {
			slots = append(slots, file.Value("", edit.Key{key, name}, nil).Slot)
		}
	}
	return slots
}
