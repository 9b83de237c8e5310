package content

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

const (
	skillsFolder = "skills"
	// SkillFile makes a folder a skill.
	SkillFile = "SKILL.md"
	// PluginFolder holds a plugin's manifest. A harness that finds it in a skill starts its hooks and servers.
	PluginFolder = ".claude-plugin"
)

// Skill is a folder of skills/. Harnesses differ in what they forgive, so flaws are recorded rather than refused.
type Skill struct {
	Name        string // the folder's
	Declared    string // the frontmatter's name
	Description string
	Manual      bool  // only a person may invoke it
	Flaw        error // the frontmatter cannot be read
	Strictness  markdown.Strictness
	HasBOM      bool // SKILL.md starts with a byte order mark
	IsUTF16     bool // it is saved as UTF-16
	Linked      bool // SKILL.md is a link
	Plugin      bool // it holds a PluginFolder
	HasHooks    bool // its frontmatter has hooks of its own
	Pointers    bool // some of its files are Git LFS pointers
}

// Dir is the skill's folder in the repo.
func (s Skill) Dir() string { return skillsFolder + string(filepath.Separator) + s.Name }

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

func skillItems(p *Playbook) (items []Item) {
	for _, skill := range p.Skills {
		item := Item{Name: skill.Name, Path: filepath.ToSlash(skill.Dir()), Summary: skill.Description}
		if skill.Manual {
			item.Facts = []Fact{{"Started by", "a person only"}}
		}
		item.Facts = append(item.Facts, Fact{"Flaw", skill.StrictFlaw()})
		items = append(items, item)
	}
	return items
}

func removeSkill(p *Playbook, name string) {
	p.Skills = slices.DeleteFunc(p.Skills, func(skill Skill) bool { return skill.Name == name })
}

// skillEntry is what one entry of skills/ turned out to be. With neither a skill nor a problem, it is something else.
type skillEntry struct {
	skill    *Skill
	problem  error
	pointers []string
}

func loadSkills(p *Playbook, kind *Kind) error {
	entries, err := p.tree.entries(kind.Folder)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return p.dropIfDisabled(kind, entry.Name()) })
	p.Skills = make([]Skill, 0, len(entries))
	for i, entry := range p.readSkillEntries(entries) {
		switch {
		case entry.problem != nil:
			p.skipFaulty(entry.problem)
		case entry.skill == nil:
			p.notSkills = append(p.notSkills, entries[i])
		default:
			p.Skills = append(p.Skills, *entry.skill)
			p.leaveOut(lfsPointer, entry.pointers...)
			if entry.skill.Plugin {
				p.leaveOut(pluginInSkill, kind.pathOf(entry.skill.Name)+"/"+PluginFolder)
			}
		}
	}
	return nil
}

// readSkillEntries works in parallel, since reading the skills is much of a sync that has nothing to do.
func (p *Playbook) readSkillEntries(entries []fs.DirEntry) []skillEntry {
	pending := make(chan skillScan, 1)
	go func() { pending <- p.prepareSkillScan(len(entries)) }() // It may have to wait for git.
	read := make([]skillEntry, len(entries))
	fsutil.InShares(len(entries), func(from, to int) {
		buffer := make([]byte, 64<<10)
		for i := from; i < to; i++ {
			if name := entries[i].Name(); !isHidden(name) {
				read[i].skill, read[i].problem = p.tree.readSkill(skillsFolder+"/"+name, buffer)
			}
		}
	})
	scan := <-pending
	fsutil.InShares(len(entries), func(from, to int) {
		for i := from; i < to; i++ {
			if skill := read[i].skill; skill != nil {
				skill.Plugin, read[i].pointers = scan.inspect(entries[i])
				skill.Pointers = read[i].pointers != nil
			}
		}
	})
	return read
}

// ReadSkill reads the skill in a folder on disk, or returns nil when it has no SKILL.md.
func ReadSkill(dir string) (*Skill, error) {
	t, name := treeAround(dir)
	return t.readSkill(name, nil)
}

// readSkill may use a buffer that the next call overwrites.
func (t tree) readSkill(folder string, buffer []byte) (_ *Skill, err error) {
	file := folder + "/" + SkillFile
	skill := &Skill{Name: path.Base(folder)}
	var raw []byte
	if disk, onDisk := t.files.(diskFolder); onDisk {
		raw = fsutil.ReadSmall(disk.join(file), buffer)
	}
	if raw == nil {
		skill.Linked = t.isLink(file)
		raw, err = t.read(file, MaxTextSize)
	}
	switch {
	case err != nil:
		return nil, err
	case raw == nil:
		return nil, t.checkMissing(file)
	case IsPointer(raw):
		return nil, pointerFailure(t.path(file))
	}
	skill.parse(raw)
	return skill, nil
}

func (s *Skill) parse(text []byte) {
	_, hasMark := fsutil.CutBOM(text)
	s.IsUTF16 = fsutil.IsUTF16(text)
	s.HasBOM = hasMark || s.IsUTF16
	if s.HasBOM {
		text = fsutil.Text(text)
	}
	var header struct {
		Name        string    `yaml:"name"`
		Description string    `yaml:"description"`
		Manual      flag      `yaml:"disable-model-invocation"`
		Hooks       yaml.Node `yaml:"hooks"`
	}
	_, strictness, err := markdown.DecodeFrontmatterLoosely(text, &header)
	if err := cmp.Or(checkEncoding(text), err); err != nil {
		s.Flaw = fault.From(err).In(filepath.Join(s.Dir(), SkillFile))
	}
	s.Strictness = strictness
	s.Declared = header.Name
	s.Description = strings.TrimSpace(header.Description)
	s.HasHooks = len(header.Hooks.Content) > 0
	s.Manual = bool(header.Manual)
}

// flag is a boolean that may be in quotes.
type flag bool

// UnmarshalYAML implements yaml.Unmarshaler.
func (f *flag) UnmarshalYAML(node *yaml.Node) error {
	*f = flag(slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(node.Value)))
	return nil
}
