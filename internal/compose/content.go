package compose

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"playbook/internal/disk"
	"playbook/internal/fault"
	"playbook/internal/frontmatter"
)

// Skill is a folder of skills/. Harnesses differ in what they forgive, so flaws are recorded rather than refused.
type Skill struct {
	Name        string // the folder's
	Declared    string // the frontmatter's name
	Description string
	Manual      bool  // only a person may invoke it
	Flaw        error // the frontmatter cannot be read
	Encoded     bool  // SKILL.md starts with a byte order mark
	Wide        bool  // that of UTF-16
	Linked      bool  // SKILL.md is a link
}

// Dir is the skill's folder in the repo.
func (s Skill) Dir() string { return "skills" + string(filepath.Separator) + s.Name }

// StrictFlaw says why a harness that insists on frontmatter would not load the skill, or returns "".
func (s Skill) StrictFlaw() string {
	const maxName = 64
	switch {
	case s.Flaw != nil:
		return s.Flaw.Error()
	case s.Description == "":
		return "its SKILL.md has no description in its frontmatter"
	case utf8.RuneCountInString(cmp.Or(s.Declared, s.Name)) > maxName:
		return fmt.Sprintf("its name is longer than %d characters", maxName)
	}
	return ""
}

func (p *Playbook) loadSkills(in Input) error {
	dir := filepath.Join(p.Dir, "skills")
	names, err := list(dir)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return p.disables("skill", name) })
	skills, problems := make([]*Skill, len(names)), make([]error, len(names))
	disk.InShares(len(names), func(from, to int) {
		buffer := make([]byte, 64<<10)
		for i := from; i < to; i++ {
			skills[i], problems[i] = readSkill(dir+string(filepath.Separator)+names[i], buffer)
		}
	})
	p.Skills = slices.Grow(p.Skills, len(skills))
	for i, skill := range skills {
		if problems[i] != nil {
			if err := in.stopAt(problems[i]); err != nil {
				return err
			}
		} else if skill != nil {
			p.Skills = append(p.Skills, *skill)
		} else if info, err := os.Stat(filepath.Join(dir, names[i])); err != nil || info.IsDir() {
			p.warn("skills/%s has no SKILL.md, so it is not a skill", names[i])
		}
	}
	return nil
}

// ReadSkill reads the skill in a folder, or returns nil when it has no SKILL.md.
func ReadSkill(dir string) (*Skill, error) { return readSkill(dir, nil) }

// readSkill may use a buffer that the next call overwrites.
func readSkill(dir string, buffer []byte) (_ *Skill, err error) {
	path := dir + string(filepath.Separator) + "SKILL.md"
	raw, linked := disk.ReadSmall(path, buffer), false
	if raw == nil {
		raw, linked, err = readRaw(path, MaxTextSize)
	}
	if err != nil {
		return nil, err
	} else if raw == nil {
		names, _ := list(dir)
		return nil, checkCase(dir, names, "SKILL.md")
	}
	skill := &Skill{Name: filepath.Base(dir), Linked: linked}
	if skill.Encoded = len(raw) > 0 && raw[0] >= 0xEF; skill.Encoded {
		skill.Wide, raw = isWide(raw), toText(raw)
	}
	var header struct {
		Name        string `yaml:"name"`
		Description string `yaml:"description"`
		Manual      bool   `yaml:"disable-model-invocation"`
	}
	_, err = frontmatter.Decode(raw, &header)
	if err = cmp.Or(checkEncoding(path, raw), err); err != nil {
		skill.Flaw = fault.From(err).In(filepath.Join(skill.Dir(), "SKILL.md"))
	}
	skill.Declared, skill.Description, skill.Manual = header.Name, strings.TrimSpace(header.Description), header.Manual
	return skill, nil
}

// Agent is a subagent, from agents/.
type Agent struct {
	File        string   `yaml:"-"` // relative to the repo
	Name        string   `yaml:"name"`
	Description string   `yaml:"description"`
	Tools       NameList `yaml:"tools"`
	Model       string   `yaml:"model"`
	Body        string   `yaml:"-"`
	// Extras lists the other frontmatter keys, which only the file's own format can carry.
	Extras []string `yaml:"-"`
	Wide   bool     `yaml:"-"` // the file is UTF-16
}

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
	names, err := listWith(filepath.Join(p.Dir, "agents"), ".md")
	if err != nil {
		return err
	}
	for _, name := range names {
		if isReadme(name) || p.disables("agent", stem(name)) {
			continue
		}
		agent, err := ReadAgent(p.Dir, filepath.Join("agents", name))
		if twin := slices.IndexFunc(p.Agents, func(a Agent) bool { return a.Name == agent.Name }); err == nil && twin >= 0 {
			err = fault.New("has the same name as %s: %s", p.Agents[twin].File, agent.Name).In(filepath.Join(p.Dir, agent.File)).Try("Give each subagent its own name.")
		}
		if in.stopAt(err) != nil {
			return err
		}
		if err == nil && !p.disables("agent", agent.Name) {
			p.Agents = append(p.Agents, agent)
		}
	}
	return nil
}

// ReadAgent reads the subagent at a path relative to dir.
func ReadAgent(dir, file string) (Agent, error) {
	agent, path := Agent{File: file}, filepath.Join(dir, file)
	raw, _, err := readRaw(path, MaxTextSize)
	if err != nil {
		return agent, err
	}
	text := toText(raw)
	agent.Wide = isWide(raw)
	body, err := frontmatter.Decode(text, &agent)
	if err = cmp.Or(checkEncoding(path, text), err); err != nil {
		return agent, fault.From(err).In(path)
	}
	if agent.Name == "" || strings.TrimSpace(agent.Description) == "" {
		return agent, fault.New("a subagent needs a name and a description").In(path).At(1, 0).
			Try("Start the file with a line of three dashes, then `name: %s`, `description: …` and three dashes again.", stem(filepath.Base(file)))
	}
	var keys map[string]yaml.Node
	header, _, _ := frontmatter.Split(text)
	_ = yaml.Unmarshal(header, &keys) // It has just been decoded.
	for key := range keys {
		if !slices.Contains([]string{"name", "description", "tools", "model", "color"}, key) {
			agent.Extras = append(agent.Extras, key)
		}
	}
	slices.Sort(agent.Extras)
	agent.Body, agent.Description = strings.TrimSpace(string(body)), strings.TrimSpace(agent.Description)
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
		return instinct, disk.Failure(path, "read", os.ErrNotExist)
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
	if _, _, fenced := frontmatter.Split(text); !fenced {
		if !bytes.HasPrefix(text, []byte("---")) {
			text, added = append([]byte("---\n"), text...), added+1
		}
		text = append(text, "\n---\n"...)
	}
	if _, err := frontmatter.Decode(text, &instinct); err != nil {
		failure := fault.From(err).In(path)
		return instinct, failure.At(max(0, failure.Line-added), failure.Column)
	}
	if instinct.Trigger == "" || strings.TrimSpace(instinct.Action) == "" || instinct.Confidence < 0 || instinct.Confidence > 1 {
		return instinct, fault.New("an instinct needs a trigger, an action, and a confidence from 0 to 1").In(path).Try("Add or correct them.")
	}
	instinct.Action = strings.TrimSpace(instinct.Action)
	return instinct, nil
}
