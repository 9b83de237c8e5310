// Package content reads a rules repo into a Playbook.
//
// A rules repo offers items, such as skills and hooks, whose kinds are listed in kinds.go. Its rules and settings come
// in layers: the base, then a profile, then the user's private overlays. A later layer wins.
package content

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/knadh/koanf/v2"

	"playbook/internal/fault"
)

// Input says what to load.
type Input struct {
	Dir string
	// Files holds the repo's files. By default they are read from Dir.
	Files   fs.FS
	Profile string
	// Checkout marks the user's own folder, which may hold overlays and git-ignored files.
	Checkout bool
	// NoRules leaves out AGENTS.md, for a pack.
	NoRules bool
	// OverlayDir holds the user's overlays. Without it, no overlay is read at all.
	OverlayDir string
	Home       string
	Vocabulary
	// Report, if set, is given each problem, and loading goes on without the faulty item.
	// It still ends at a folder that cannot be read, a missing profile or a repo with nothing in it.
	Report func(error)
}

// Vocabulary is what the adapters add to playbook.toml.
type Vocabulary struct {
	Harnesses []string
	Events    []string       // hook events that some harness has
	Tables    map[string]any // a harness's own table, as the zero value of its type
}

// Playbook is a rules repo under one profile, less what is disabled.
type Playbook struct {
	Dir         string
	Profile     string
	Profiles    []string
	Rules       string // every layer
	SharedRules string // without the overlays
	FileItems
	Settings

	input   Input
	tree    tree
	privacy privacy
	layers  []layer      // of settings
	merged  *koanf.Koanf // those layers as one

	disabled []Item // what the repo has and `disable` turns off
	warnings []warning
	withheld []string // a line for each faulty item, and for each secret that others are not given
	faulty   int      // how many items could not be read

	leftOut    []leftOutFile
	notSkills  []fs.DirEntry // the entries of skills/ that have no SKILL.md
	otherRepos []string      // folders with a playbook.toml of their own
}

// Load reads and validates a rules repo.
func Load(in Input) (*Playbook, error) {
	p := &Playbook{
		Dir:     in.Dir,
		Profile: in.Profile,
		input:   in,
		tree:    newTree(in.Dir, in.Files),
		privacy: privacy{dir: in.Dir, checkout: in.Checkout},
	}
	if err := p.checkLayout(); err != nil {
		return nil, err
	}
	if err := p.loadProfiles(); err != nil {
		return nil, err
	}
	steps := []func() error{p.loadSettings, p.loadRules, p.loadFileItems, p.checkPointers}
	for _, step := range steps {
		if err := p.reportOrStop(step()); err != nil {
			return nil, err
		}
	}
	p.warnOfUnusedDisables()
	p.warnOfLeftOut()
	if err := p.checkNotEmpty(); err != nil {
		return nil, err
	}
	return p, nil
}

// There are four ways to tell the user of a problem:
//
//   - reportOrStop, where nothing should be installed until it is mended;
//   - skipFaulty, for one item that cannot be read;
//   - warn and leaveOut, for what does no harm but was probably not meant;
//   - the list withheld, for what is kept from others because it is secret.

// reportOrStop returns the first problem, which ends the loading.
// With Input.Report, it reports them all and returns nil.
func (p *Playbook) reportOrStop(problems ...error) error {
	for _, problem := range problems {
		if problem == nil {
			continue
		}
		if p.input.Report == nil {
			return problem
		}
		p.input.Report(problem)
	}
	return nil
}

// skipFaulty names an item that cannot be read. Unlike a bad hook or setting, it does not stop the rest.
func (p *Playbook) skipFaulty(problem error) {
	p.faulty++
	if p.input.Report != nil {
		p.input.Report(problem)
		return
	}
	text := strings.TrimSpace(problem.Error() + ". " + fault.From(problem).Hint)
	p.withheld = append(p.withheld, p.Shorten(text))
}

// A warning names something in the repo that has no effect.
type warning struct {
	text   string
	advice string // may be empty
}

func (p *Playbook) warn(format string, args ...any) {
	p.warnings = append(p.warnings, warning{text: fmt.Sprintf(format, args...)})
}

// Skipped words all that the repo holds and no harness gets.
func (p *Playbook) Skipped() (texts []string) {
	for _, w := range p.warnings {
		if w.advice != "" {
			w.text += "; " + w.advice
		}
		texts = append(texts, w.text)
	}
	texts = slices.Concat(texts, p.withheld)
	for i, text := range texts {
		texts[i] = p.Shorten(text)
	}
	return texts
}

// Warnings is Skipped for validate: without the faulty items, which Input.Report has had, and each with a hint.
func (p *Playbook) Warnings() (warnings []*fault.Error) {
	for _, w := range p.warnings {
		hint := "Correct it, or remove it."
		if w.advice != "" {
			hint = strings.ToUpper(w.advice[:1]) + w.advice[1:] + "."
		}
		warnings = append(warnings, fault.New("%s", p.Shorten(w.text)).Try("%s", hint))
	}
	return warnings
}

// Shorten spells the repo's paths in a text from its top.
func (p *Playbook) Shorten(text string) string {
	return strings.ReplaceAll(text, p.Dir+string(filepath.Separator), "")
}
