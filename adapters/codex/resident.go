package codex

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

func belongings(v *harness.Inventory) error {
	if err := v.Rules(v.Path(".", rulesName)); err != nil {
		return err
	}
	if err := keepOverride(v); err != nil {
		return err
	}
	v.Skills(v.SharedSkillsDir(), v.SharedSkillsDir())
	v.Skills(inFolder(v.Location, "skills"), v.SharedSkillsDir())
	v.Agents(agentFolder(v.Location), readAgent)
	config, err := configFile(v.Location).Read()
	if err != nil {
		return err
	}
	// Carrying a hook that Codex does not run would switch it on.
	running := func(event string, group, handler int, view json.RawMessage) string {
		var state struct {
			Hash    string `json:"trusted_hash"`
			Enabled *bool  `json:"enabled"`
		}
		value, _ := config.Get(edit.Key{"hooks", "state", trustKey(v.Location, event, group, handler)})
		if json.Unmarshal(value, &state) != nil || state.Hash != trustHash(event, view) || state.Enabled != nil && !*state.Enabled {
			return "it is untrusted or switched off in Codex"
		}
		return ""
	}
	if err := v.Hooks(hookFile(v.Location), events(), trustFlag, running); err != nil {
		return err
	}
	return v.Variables(configFile(v.Location), "shell_environment_policy", "set")
}

// keepOverride leaves both files alone where one hides the other, since emptying it would wake the hidden rules.
func keepOverride(v *harness.Inventory) error {
	hidden := len(v.Items)
	if err := v.Rules(v.Path(".", overrideName)); err != nil || hidden == 0 || hidden == len(v.Items) {
		return err
	}
	for i := range v.Items {
		v.Items[i].Stays = overrideName + " hides " + rulesName + "; merge the two first"
	}
	return nil
}

func readAgent(_ string, text []byte) (agent content.Agent, markdown []byte, stays string) {
	var file agentFile
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)
	agent = content.Agent{Name: file.Name, Description: strings.TrimSpace(file.Description), Body: strings.TrimSpace(file.Instructions)}
	if file.SandboxMode == "read-only" {
		agent.Tools = content.NameList{"Read", "Grep", "Glob"}
	}
	if err != nil || agent.Description == "" || file.SandboxMode != "" && agent.Tools == nil {
		stays = "a rules repo cannot express all of its settings"
	}
	if isBuiltInAgent(agent.Name) {
		stays = "it replaces a built-in agent, which a rules repo's subagent does not"
	}
	header, _ := yaml.Marshal(struct { // Strings always encode.
		Name        string `yaml:"name"`
		Description string `yaml:"description"`
		Tools       string `yaml:"tools,omitempty"`
	}{agent.Name, agent.Description, strings.Join(agent.Tools, ", ")})
	return agent, fmt.Appendf(nil, "---\n%s---\n\n%s\n", header, agent.Body), stays
}
