package content

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// PluginFolder holds a plugin's manifest. A harness that finds it in a skill starts that folder's hooks and servers.
const PluginFolder = ".claude-plugin"

// Skill is a folder of skills/. Harnesses differ in what they forgive, so flaws are recorded rather than refused.
type Skill struct {
	Name        string // the folder's
	Declared    string // the frontmatter's name
	Description string
	Manual      bool  // only a person may invoke it
	Flaw        error // the frontmatter cannot be read
	Strictness  markdown.Strictness
	Encoded     bool // SKILL.md starts with a byte order mark
	Wide        bool // that of UTF-16
	Linked      bool // SKILL.md is a link
	Plugin      bool // it holds a PluginFolder
	HasHooks    bool // its frontmatter has hooks of its own
	Pointers    bool // some of its files are Git LFS pointers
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

// skillEntry is what one entry of skills/ turned out to be. With neither a skill nor a problem, it is something else.
type skillEntry struct {
	skill    *Skill
	problem  error
	pointers []string
}

func (p *Playbook) loadSkills(in Input) error {
	dir := filepath.Join(p.Dir, "skills")
	entries, err := os.ReadDir(dir)
	if err != nil && !fsutil.IsAbsent(err) {
		return fsutil.Failure(dir, "read", err)
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return p.disables("skill", entry.Name()) })
	read := p.readSkillEntries(entries)
	p.Skills = slices.Grow(p.Skills, len(entries))
	for i, entry := range read {
		switch {
		case entry.problem != nil:
			p.skipItem(in, entry.problem)
		case entry.skill == nil:
			p.notSkills = append(p.notSkills, entries[i])
		default:
			p.Skills = append(p.Skills, *entry.skill)
			p.leaveOut(lfsPointer, entry.pointers...)
			if entry.skill.Plugin {
				p.leaveOut(pluginInSkill, "skills/"+entry.skill.Name+"/"+PluginFolder)
			}
		}
	}
	return nil
}

func (p *Playbook) readSkillEntries(entries []fs.DirEntry) []skillEntry {
	const separator = string(filepath.Separator)
	skillsDir := filepath.Join(p.Dir, "skills")
	// git answers while the skills are read.
	pending := make(chan inventory, 1)
	go func() { pending <- p.takeInventory(len(entries)) }()
	read := make([]skillEntry, len(entries))
	fsutil.InShares(len(entries), func(from, to int) {
		buffer := make([]byte, 64<<10)
		for i := from; i < to; i++ {
			if name := entries[i].Name(); !isHidden(name) {
				read[i].skill, read[i].problem = readSkill(skillsDir+separator+name, buffer)
			}
		}
	})
	known := <-pending
	fsutil.InShares(len(entries), func(from, to int) {
		for i := from; i < to; i++ {
			if skill := read[i].skill; skill != nil {
				skill.Plugin, read[i].pointers = known.inspect(entries[i])
				skill.Pointers = read[i].pointers != nil
			}
		}
	})
	return read
}

// ReadSkill reads the skill in a folder, or returns nil when it has no SKILL.md.
func ReadSkill(dir string) (*Skill, error) { return readSkill(dir, nil) }

// readSkill may use a buffer that the next call overwrites.
func readSkill(dir string, buffer []byte) (_ *Skill, err error) {
	path := dir + string(filepath.Separator) + "SKILL.md"
	skill := &Skill{Name: filepath.Base(dir)}
	raw := fsutil.ReadSmall(path, buffer)
	if raw == nil {
		raw, skill.Linked, err = readRaw(path, MaxTextSize)
	}
	switch {
	case err != nil:
		return nil, err
	case raw == nil:
		names, _ := list(dir)
		return nil, checkCase(dir, names, "SKILL.md")
	case IsPointer(raw):
		return nil, pointerFailure(path)
	}
	skill.Encoded = len(raw) > 0 && raw[0] >= 0xEF
	if skill.Encoded {
		skill.Wide = fsutil.IsUTF16(raw)
		raw = fsutil.Text(raw)
	}
	var header struct {
		Name        string    `yaml:"name"`
		Description string    `yaml:"description"`
		Manual      flag      `yaml:"disable-model-invocation"`
		Hooks       yaml.Node `yaml:"hooks"`
	}
	_, skill.Strictness, err = markdown.DecodeFrontmatterLoosely(raw, &header)
	err = cmp.Or(checkEncoding(path, raw), err)
	if err != nil {
		skill.Flaw = fault.From(err).In(filepath.Join(skill.Dir(), "SKILL.md"))
	}
	skill.Declared = header.Name
	skill.Description = strings.TrimSpace(header.Description)
	skill.HasHooks = len(header.Hooks.Content) > 0
	skill.Manual = bool(header.Manual)
	return skill, nil
}

// flag is a boolean that may be in quotes.
type flag bool

// UnmarshalYAML implements yaml.Unmarshaler.
func (f *flag) UnmarshalYAML(node *yaml.Node) error {
	*f = flag(slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(node.Value)))
	return nil
}
