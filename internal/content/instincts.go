package content

import (
	"bytes"
	"io/fs"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// Instinct is a piece of advice that a trigger brings up, from instincts/.
type Instinct struct {
	File       string  `yaml:"-"` // from the repo's top, with slashes
	ID         string  `yaml:"id"`
	Trigger    string  `yaml:"trigger"`
	Action     string  `yaml:"action"`
	Confidence float64 `yaml:"confidence"`
	Domain     string  `yaml:"domain"`
	Source     string  `yaml:"source"`
}

func instinctItems(p *Playbook) (items []Item) {
	for _, instinct := range p.Instincts {
		items = append(items, Item{
			Name:    instinct.ID,
			Path:    instinct.File,
			Summary: instinct.Action,
			Facts:   []Fact{{"Trigger", instinct.Trigger}, {"Domain", instinct.Domain}},
		})
	}
	return items
}

func loadInstincts(p *Playbook, kind *Kind) error {
	names, err := p.tree.namesWith(kind.Folder, kind.Extension, ".yml")
	fileOf := map[string]string{} // by id
	for _, name := range names {
		instinct := Instinct{File: kind.Folder + "/" + name, ID: fsutil.Stem(name)}
		problem := instinct.read(p.tree)
		if twin := fileOf[instinct.ID]; problem == nil && twin != "" {
			problem = fault.New("has the same id as %s", twin).Try("Give each instinct its own id.")
		}
		fileOf[instinct.ID] = instinct.File
		if p.dropIfDisabled(kind, instinct.ID) {
			continue
		}
		if problem == nil {
			p.Instincts = append(p.Instincts, instinct)
		} else if err := p.reportOrStop(fault.From(problem).In(p.tree.path(instinct.File))); err != nil {
			return err
		}
	}
	return err
}

func (i *Instinct) read(t tree) error {
	text, err := t.text(i.File)
	if err != nil {
		return err
	}
	if text == nil {
		return fsutil.Failure(t.path(i.File), "read", fs.ErrNotExist)
	}
	if err := checkEncoding(text); err != nil {
		return err
	}
	text, linesAdded := asFrontmatter(text)
	if _, err := markdown.DecodeFrontmatter(text, i); err != nil {
		failure := fault.From(err)
		return failure.At(max(0, failure.Line-linesAdded), failure.Column)
	}
	i.Action = strings.TrimSpace(i.Action)
	outOfRange := i.Confidence < 0 || i.Confidence > 1
	if i.Trigger == "" || i.Action == "" || outOfRange {
		return fault.New("an instinct needs a trigger, an action, and a confidence from 0 to 1").
			Try("Add or correct them.")
	}
	return nil
}

// asFrontmatter puts plain YAML between two lines of dashes, which is how an instinct is usually written.
// It drops the comments above it, so linesAdded may be negative.
func asFrontmatter(text []byte) (framed []byte, linesAdded int) {
	for line := range bytes.Lines(text) {
		if len(bytes.TrimSpace(line)) > 0 && line[0] != '#' {
			break
		}
		text = text[len(line):]
		linesAdded--
	}
	if _, _, isFramed := markdown.SplitFrontmatter(text); isFramed {
		return text, linesAdded
	}
	if !bytes.HasPrefix(text, []byte("---")) {
		text = append([]byte("---\n"), text...)
		linesAdded++
	}
	return append(text, "\n---\n"...), linesAdded
}
