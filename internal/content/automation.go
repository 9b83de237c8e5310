package content

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"playbook/internal/fault"
	"playbook/internal/markdown"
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

// Automations reads automations/, which an install does not need. It returns the sound ones, and the flaws of the rest.
func (p *Playbook) Automations() (automations []Automation, flaws []error) {
	names, err := listWith(filepath.Join(p.Dir, "automations"), ".md")
	if err != nil {
		return nil, []error{err}
	}
	for _, name := range names {
		if name == "README.md" {
			continue
		}
		automation := Automation{File: filepath.Join("automations", name), Name: stem(name)}
		path := filepath.Join(p.Dir, automation.File)
		if err := automation.read(path); err != nil {
			flaws = append(flaws, fault.From(err).In(path))
		} else {
			automations = append(automations, automation)
		}
	}
	return automations, flaws
}

func (a *Automation) read(path string) error {
	text, err := ReadText(path)
	if err != nil {
		return err
	}
	body, _, err := markdown.DecodeFrontmatterLoosely(text, a)
	if err != nil {
		return err
	}
	a.Prompt = strings.TrimSpace(string(body))
	if a.Prompt == "" || len(a.Prompt) > maxPrompt || !utf8.ValidString(a.Prompt) || strings.ContainsRune(a.Prompt, 0) {
		return fault.New("an automation needs a prompt of UTF-8 text, up to %d KB", maxPrompt>>10).Try("Write it below the frontmatter.")
	}
	if a.Schedule != "" && !IsSchedule(a.Schedule) {
		return fault.New("the schedule %q does not have five fields", a.Schedule).Try("Give minute, hour, day, month and weekday.")
	}
	return nil
}

// IsSchedule reports whether text has the form of a cron line. The harness judges the fields.
func IsSchedule(text string) bool { return len(strings.Fields(text)) == 5 }
