package content

import (
	"cmp"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

const automationsFolder = "automations"

// maxPrompt keeps a prompt within what one argument of a command can hold.
const maxPrompt = 100 << 10

// Automation is a prompt to run on a timer, from automations/.
type Automation struct {
	File        string `yaml:"-"` // from the repo's top, with slashes
	Name        string `yaml:"-"`
	Description string `yaml:"description"`
	Schedule    string `yaml:"schedule"`
	Prompt      string `yaml:"-"`
}

// ReadAutomations reads automations/, which an install does not need. It returns the sound ones, and the others' flaws.
func (p *Playbook) ReadAutomations() (automations []Automation, flaws []error) {
	names, err := p.tree.namesWith(automationsFolder, ".md")
	if err != nil {
		return nil, []error{err}
	}
	for _, name := range names {
		if isReadme(name) {
			continue
		}
		automation := Automation{File: automationsFolder + "/" + name, Name: fsutil.Stem(name)}
		if err := automation.read(p.tree); err != nil {
			flaws = append(flaws, fault.From(err).In(p.tree.path(automation.File)))
		} else {
			automations = append(automations, automation)
		}
	}
	return automations, flaws
}

func loadAutomations(p *Playbook, _ *Kind) error {
	automations, flaws := p.ReadAutomations()
	p.automations = automations
	return cmp.Or(flaws...)
}

func automationItems(p *Playbook) (items []Item) {
	for _, automation := range p.automations {
		items = append(items, Item{
			Name:    automation.Name,
			Path:    automation.File,
			Summary: automation.Description,
			Facts:   []Fact{{"Schedule", automation.Schedule}},
			Body:    automation.Prompt,
		})
	}
	return items
}

func (a *Automation) read(t tree) error {
	text, err := t.text(a.File)
	if err != nil {
		return err
	}
	body, _, err := markdown.DecodeFrontmatterLoosely(text, a)
	if err != nil {
		return err
	}
	a.Prompt = strings.TrimSpace(string(body))
	if a.Prompt == "" || len(a.Prompt) > maxPrompt || checkEncoding(body) != nil {
		return fault.New("an automation needs a prompt of UTF-8 text, up to %d KB", maxPrompt>>10).
			Try("Write it below the frontmatter.")
	}
	if a.Schedule != "" && !IsSchedule(a.Schedule) {
		return fault.New("the schedule %q does not have five fields", a.Schedule).
			Try("Give minute, hour, day, month and weekday.")
	}
	return nil
}

// IsSchedule reports whether text has the form of a cron line. The harness judges the fields.
func IsSchedule(text string) bool { return len(strings.Fields(text)) == 5 }
