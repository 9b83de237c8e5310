package content

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

const agentsFolder = "agents"

// Agent is a subagent, from agents/.
type Agent struct {
	File        string   `yaml:"-"` // from the repo's top, with slashes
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
func (a Agent) Stem() string { return fsutil.Stem(a.File) }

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
	inBrackets := false // as in Bash(git log, git diff)
	*l = strings.FieldsFunc(node.Value, func(r rune) bool {
		if r == '(' || r == ')' {
			inBrackets = r == '('
		}
		return !inBrackets && (r == ',' || unicode.IsSpace(r))
	})
	return nil
}

func agentItems(p *Playbook) (items []Item) {
	for _, agent := range p.Agents {
		items = append(items, Item{
			Name:        agent.Name,
			InstalledAs: agent.Stem(),
			Path:        agent.File,
			Summary:     agent.Description,
			Facts:       []Fact{{"Tools", strings.Join(agent.Tools, ", ")}, {"Model", agent.Model}},
			Body:        agent.Body,
		})
	}
	return items
}

func removeAgent(p *Playbook, name string) {
	p.Agents = slices.DeleteFunc(p.Agents, func(agent Agent) bool { return agent.Name == name })
}

// loadAgents lets `disable` name a subagent by its file or by its frontmatter.
func loadAgents(p *Playbook, kind *Kind) error {
	names, err := p.tree.names(kind.Folder)
	for _, name := range names {
		isAgent := strings.EqualFold(path.Ext(name), kind.Extension) && !isReadme(name)
		if !isAgent || p.dropIfDisabled(kind, fsutil.Stem(name)) {
			continue
		}
		file := kind.Folder + "/" + name
		agent, err := p.readNewAgent(file)
		switch {
		case err != nil && slices.Contains([]string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}, name):
			p.warn("%s is not a subagent, so it is not installed", file)
		case err != nil:
			p.skipFaulty(err)
		case !p.dropIfDisabled(kind, agent.Name):
			p.Agents = append(p.Agents, agent)
		}
	}
	return err
}

// readNewAgent reads a subagent, which must not repeat the name of an earlier one.
func (p *Playbook) readNewAgent(file string) (Agent, error) {
	if path.Ext(file) != ".md" {
		return Agent{}, wrongCase(p.tree.path(file), fsutil.Stem(file)+".md")
	}
	agent, err := p.tree.readAgent(file)
	if err != nil {
		return agent, err
	}
	for _, other := range p.Agents {
		if other.Name == agent.Name {
			return agent, fault.New("has the same name as %s: %s", other.File, agent.Name).In(p.tree.path(file)).
				Try("Give each subagent its own name.")
		}
	}
	return agent, nil
}

// ReadAgent reads the subagent at a path relative to dir.
func ReadAgent(dir, file string) (Agent, error) { return newTree(dir, nil).readAgent(file) }

func (t tree) readAgent(file string) (Agent, error) {
	agent := Agent{File: file}
	raw, err := t.read(file, MaxTextSize)
	switch {
	case err != nil:
		return agent, err
	case raw == nil:
		return agent, fault.New("is a link that leads nowhere").In(t.path(file)).Try("Correct it, or remove it.")
	case IsPointer(raw):
		return agent, pointerFailure(t.path(file))
	}
	if err := agent.parse(raw); err != nil {
		return agent, fault.From(err).In(t.path(file))
	}
	return agent, nil
}

func (a *Agent) parse(raw []byte) error {
	a.Text = fsutil.Text(raw)
	body, strictness, err := markdown.DecodeFrontmatterLoosely(a.Text, a)
	if err := cmp.Or(checkEncoding(a.Text), err); err != nil {
		return err
	}
	a.Body = strings.TrimSpace(string(body))
	a.Description = strings.TrimSpace(a.Description)
	if a.Name == "" || a.Description == "" {
		return fault.New("a subagent needs a name and a description").At(1, 0).
			Try("Start the file with a line of three dashes, then `name: %s`, `description: …` "+
				"and three dashes again.", a.Stem())
	}
	a.Repaired = fsutil.IsUTF16(raw) || strictness != markdown.Strict
	if strictness != markdown.Strict {
		a.Text, _ = markdown.RepairFrontmatter(a.Text)
	}
	a.readOtherKeys()
	return nil
}

func (a *Agent) readOtherKeys() {
	var keys map[string]yaml.Node
	header, _, _ := markdown.SplitFrontmatter(a.Text)
	_ = yaml.Unmarshal(header, &keys) // It has just been decoded.
	for _, key := range Names(keys) {
		value := keys[key]
		// A list of models is an extra: harnesses pass over it and load the subagent.
		if key == "model" && value.Decode(&a.Model) == nil {
			continue
		}
		if !slices.Contains([]string{"name", "description", "tools", "color"}, key) {
			a.Extras = append(a.Extras, key)
		}
	}
}
