package claude

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

func belongings(v *harness.Inventory) error {
	if err := v.Rules(inFolder(v.Location, "CLAUDE.md")); err != nil {
		return err
	}
	v.RuleFiles(inFolder(v.Location, "rules"), "paths")
	v.Skills(skillsDir(v.Location), skillsDir(v.Location))
	v.Agents(agentFolder(v.Location), readAgent)
	if err := v.Hooks(hookFile(v.Location), strings.Fields(events), "", nil); err != nil {
		return err
	}
	return v.Variables(settingsFile(v.Location), "env")
}

func readAgent(path string, text []byte) (agent content.Agent, markdown []byte, stays string) {
	agent, err := content.ReadAgent(filepath.Split(path))
	if err != nil {
		agent.Name, stays = strings.TrimSuffix(filepath.Base(path), ".md"), "its frontmatter is not valid YAML with a name and a description"
	}
	return agent, text, stays
}

func pluginSwitches(at harness.Location) (slots []claim.Slot) {
	const key = "enabledPlugins"
	document, err := settingsFile(at).Read()
	if err != nil {
		return nil // Claude Code then ignores the file.
	}
	var enabled map[string]bool
	value, _ := document.Get(edit.Key{key})
	_ = json.Unmarshal(value, &enabled)
	for _, name := range content.Names(enabled) {
		if enabled[name] {
			slots = append(slots, settingsFile(at).Value("", edit.Key{key, name}, nil).Slot)
		}
	}
	return slots
}
