package content

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// Agent is a subagent, from agents/.
type Agent struct {
	File        string   `yaml:"-"` // relative to the repo
	Name        string   `yaml:"name"`
	Description string   `yaml:"description"`
	Tools       NameList `yaml:"tools"`
	Model       string   `yaml:"-"`
	Body        string   `yaml:"-"`
	// Extras lists the other frontmatter keys, which only the file's own format can carry.
	Extras []string `yaml:"-"`
	// Text is the file as plain UTF-8 with strict frontmatter. Repaired means that a harness needs that form.
	Text     []byte `yaml:"-"`
	Repaired bool   `yaml:"-"`
}

// Stem is the name of the agent's file without its extension. Installed files and their records go by it.
func (a Agent) Stem() string { return stem(filepath.Base(a.File)) }

// ReadOnly reports whether the agent lists its tools and none of them edits.
func (a Agent) ReadOnly() bool {
	return len(a.Tools) > 0 && !slices.ContainsFunc(a.Tools, func(tool string) bool {
		name, _, _ := strings.Cut(tool, "(")
		return slices.Contains([]string{"Edit", "Write", "MultiEdit", "NotebookEdit", "*"}, name)
	})
}

// NameList is written as a YAML list, or as one line with commas or spaces between the names.
type NameList []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *NameList) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(l))
	}
	inside := false // the brackets of a name such as Bash(git log, git diff)
	*l = strings.FieldsFunc(node.Value, func(r rune) bool {
		inside = r == '(' || inside && r != ')'
		return !inside && (r == ',' || unicode.IsSpace(r))
	})
	return nil
}

func (p *Playbook) loadAgents(in Input) error {
	names, err := list(filepath.Join(p.Dir, "agents"))
	if err != nil {
		return err
	}
	for _, name := range names {
		if !strings.EqualFold(filepath.Ext(name), ".md") || isReadme(name) || p.disables("agent", stem(name)) {
			continue
		}
		agent, err := p.readOwnAgent(name)
		switch {
		case err != nil && slices.Contains([]string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}, name):
			p.warn("agents/%s is not a subagent, so it is not installed", name)
		case err != nil:
			p.skipItem(in, err)
		case !p.disables("agent", agent.Name):
			p.Agents = append(p.Agents, agent)
		}
	}
	return nil
}

// readOwnAgent reads a file of agents/, which must not repeat the name of an earlier one.
func (p *Playbook) readOwnAgent(name string) (Agent, error) {
	file := filepath.Join("agents", name)
	path := filepath.Join(p.Dir, file)
	if filepath.Ext(name) != ".md" {
		return Agent{}, wrongCase(path, stem(name)+".md")
	}
	agent, err := ReadAgent(p.Dir, file)
	twin := slices.IndexFunc(p.Agents, func(a Agent) bool { return a.Name == agent.Name })
	if err == nil && twin >= 0 {
		return agent, fault.New("has the same name as %s: %s", p.Agents[twin].File, agent.Name).In(path).
			Try("Give each subagent its own name.")
	}
	return agent, err
}

// ReadAgent reads the subagent at a path relative to dir.
func ReadAgent(dir, file string) (Agent, error) {
	agent := Agent{File: file}
	path := filepath.Join(dir, file)
	raw, _, err := readRaw(path, MaxTextSize)
	switch {
	case err != nil:
		return agent, err
	case raw == nil:
		return agent, fault.New("is a link that leads nowhere").In(path).Try("Correct it, or remove it.")
	case IsPointer(raw):
		return agent, pointerFailure(path)
	}
	agent.Text = fsutil.Text(raw)
	body, strictness, err := markdown.DecodeFrontmatterLoosely(agent.Text, &agent)
	err = cmp.Or(checkEncoding(path, agent.Text), err)
	if err != nil {
		return agent, fault.From(err).In(path)
	}
	if agent.Name == "" || strings.TrimSpace(agent.Description) == "" {
		return agent, fault.New("a subagent needs a name and a description").In(path).At(1, 0).
			Try("Start the file with a line of three dashes, then `name: %s`, `description: …` "+
				"and three dashes again.", stem(filepath.Base(file)))
	}
	agent.Repaired = fsutil.IsUTF16(raw) || strictness != markdown.Strict
	if strictness != markdown.Strict {
		agent.Text, _ = markdown.RepairFrontmatter(agent.Text)
	}
	var keys map[string]yaml.Node
	header, _, _ := markdown.SplitFrontmatter(agent.Text)
	_ = yaml.Unmarshal(header, &keys) // It has just been decoded.
	for key, value := range keys {
		if key == "model" && value.Decode(&agent.Model) == nil {
			continue // A list of models is an extra: harnesses pass over it and load the subagent.
		}
		if !slices.Contains([]string{"name", "description", "tools", "color"}, key) {
			agent.Extras = append(agent.Extras, key)
		}
	}
	slices.Sort(agent.Extras)
	agent.Body = strings.TrimSpace(string(body))
	agent.Description = strings.TrimSpace(agent.Description)
	return agent, nil
}

// Instinct is a piece of advice that a trigger brings up, from instincts/.
type Instinct struct {
	File       string  `yaml:"-"` // relative to the repo
	ID         string  `yaml:"id"`
	Trigger    string  `yaml:"trigger"`
	Action     string  `yaml:"action"`
	Confidence float64 `yaml:"confidence"`
	Domain     string  `yaml:"domain"`
	Source     string  `yaml:"source"`
}

func (p *Playbook) loadInstincts(in Input) error {
	names, err := listWith(filepath.Join(p.Dir, "instincts"), ".yaml", ".yml")
	if err != nil {
		return err
	}
	seen := map[string]string{}
	for _, name := range names {
		instinct, err := readInstinct(p.Dir, filepath.Join("instincts", name))
		if twin := seen[instinct.ID]; err == nil && twin != "" {
			err = fault.New("has the same id as %s", twin).In(filepath.Join(p.Dir, instinct.File)).Try("Give each instinct its own id.")
		}
		if in.stopAt(err) != nil {
			return err
		}
		if seen[instinct.ID] = instinct.File; err == nil && !p.disables("instinct", instinct.ID) {
			p.Instincts = append(p.Instincts, instinct)
		}
	}
	return nil
}

func readInstinct(dir, file string) (Instinct, error) {
	instinct, path := Instinct{File: file, ID: stem(filepath.Base(file))}, filepath.Join(dir, file)
	text, err := ReadText(path)
	if err != nil {
		return instinct, err
	} else if text == nil {
		return instinct, fsutil.Failure(path, "read", os.ErrNotExist)
	}
	if err := checkEncoding(path, text); err != nil {
		return instinct, err
	}
	// The seed format is YAML between two lines of dashes; plain YAML is taken too.
	added := 0
	for line := range bytes.Lines(text) {
		if len(bytes.TrimSpace(line)) > 0 && line[0] != '#' {
			break
		}
		text, added = text[len(line):], added-1
	}
	if _, _, fenced := markdown.SplitFrontmatter(text); !fenced {
		if !bytes.HasPrefix(text, []byte("---")) {
			text, added = append([]byte("---\n"), text...), added+1
		}
		text = append(text, "\n---\n"...)
	}
	if _, err := markdown.DecodeFrontmatter(text, &instinct); err != nil {
		failure := fault.From(err).In(path)
		return instinct, failure.At(max(0, failure.Line-added), failure.Column)
	}
	if instinct.Trigger == "" || strings.TrimSpace(instinct.Action) == "" || instinct.Confidence < 0 || instinct.Confidence > 1 {
		return instinct, fault.New("an instinct needs a trigger, an action, and a confidence from 0 to 1").In(path).Try("Add or correct them.")
	}
	instinct.Action = strings.TrimSpace(instinct.Action)
	return instinct, nil
}
