package compose

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"playbook/internal/fault"
	"playbook/internal/frontmatter"
)

// maxPrompt keeps a prompt within what one argument of a command can hold.
const maxPrompt = 100 << 10

// Automation is a prompt to run on a timer, from automations/.
type Automation struct {
	File        string `yaml:"-"` // relative to the repo
	Name        string `yaml:"-"`
	Description string `yaml:"description"`
	Schedule    string `yaml:"schedule"`
	Prompt      string `yaml:"-"`
}

// Automations reads automations/, which an install does not need.
func (p *Playbook) Automations() (automations []Automation, err error) {
	names, err := listWith(filepath.Join(p.Dir, "automations"), ".md")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if name == "README.md" {
			continue
		}
		automation := Automation{File: filepath.Join("automations", name), Name: stem(name)}
		path := filepath.Join(p.Dir, automation.File)
		text, err := ReadText(path)
		if err != nil {
			return nil, err
		}
		body, err := frontmatter.Decode(text, &automation)
		if err != nil {
			return nil, fault.From(err).In(path)
		}
		automation.Prompt = strings.TrimSpace(string(body))
		if prompt := automation.Prompt; prompt == "" || len(prompt) > maxPrompt || !utf8.ValidString(prompt) || strings.ContainsRune(prompt, 0) {
			return nil, fault.New("an automation needs a prompt of UTF-8 text, up to %d KB", maxPrompt>>10).In(path).Try("Write it below the frontmatter.")
		}
		automations = append(automations, automation)
	}
	return automations, nil
}
