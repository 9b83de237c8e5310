package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"playbook/adapters/internal/target"
	"playbook/internal/content"
	"playbook/internal/harness"
)

// agentFile has no other keys, since an unknown one drops the subagent.
type agentFile struct {
	Name         string `toml:"name"`
	Description  string `toml:"description"`
	SandboxMode  string `toml:"sandbox_mode,omitempty"`
	Instructions string `toml:"developer_instructions,multiline"`
}

func agentNameIn(text []byte) string {
	var file agentFile
	_ = toml.Unmarshal(text, &file) // A broken file declares nothing.
	return file.Name
}

func isBuiltInAgent(name string) bool {
	return slices.Contains([]string{"default", "explorer", "worker"}, name)
}

func renderAgent(s *harness.Setup, agent content.Agent) ([]byte, error) {
	file := agentFile{Name: agent.Name, Description: agent.Description}
	file.Instructions = cmp.Or(agent.Body, agent.Description) // Codex requires some.
	var lost []string
	if agent.ReadOnly() {
		file.SandboxMode = "read-only"
	} else if len(agent.Tools) > 0 {
		lost = []string{"tools"}
	}
	target.SkipAgentSettings(s, agent, lost)
	text, err := toml.Marshal(file)
	return append([]byte(target.AgentHeading), text...), err
}

// readAgent is renderAgent in reverse, for the user's own subagents.
func readAgent(_ string, text []byte) (agent content.Agent, markdown []byte, whyNot string) {
	var file agentFile
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)
	agent.Name = file.Name
	agent.Description = strings.TrimSpace(file.Description)
	agent.Body = strings.TrimSpace(file.Instructions)
	if file.SandboxMode == "read-only" {
		agent.Tools = content.NameList{"Read", "Grep", "Glob"}
	}
	otherSandbox := file.SandboxMode != "" && agent.Tools == nil
	if isBuiltInAgent(agent.Name) {
		whyNot = "it replaces a built-in agent, which a rules repo's subagent does not"
	} else if err != nil || agent.Description == "" || otherSandbox {
		whyNot = "a rules repo cannot express all of its settings"
	}
	header, _ := yaml.Marshal(struct { // Strings always encode.
		Name        string `yaml:"name"`
		Description string `yaml:"description"`
		Tools       string `yaml:"tools,omitempty"`
	}{agent.Name, agent.Description, strings.Join(agent.Tools, ", ")})
	return agent, fmt.Appendf(nil, "---\n%s---\n\n%s\n", header, agent.Body), whyNot
}
