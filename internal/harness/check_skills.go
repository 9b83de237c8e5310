package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
	"playbook/internal/receipt"
)

// maxSearched bounds the folders that are searched below one root, where a link may lead into a whole disk.
const maxSearched = 2000

// FoundSkill is a skill in one of a harness's folders.
type FoundSkill struct {
	content.Skill
	Path string // of its folder
}

// ListedAs is the skill's name in a harness that goes by the frontmatter.
func (s FoundSkill) ListedAs() string { return cmp.Or(s.Declared, s.Name) }

// FindSkills lists the skills down to a depth below root. It follows links, and passes over hidden folders.
func (in *Inspection) FindSkills(root string, depth int) []FoundSkill {
	return in.findSkills(root, depth, map[string]bool{})
}

func (in *Inspection) findSkills(root string, depth int, searched map[string]bool) (skills []FoundSkill) {
	resolved := fsutil.Real(root)
	if searched[resolved] || len(searched) >= maxSearched {
		return nil
	}
	searched[resolved] = true
	entries, _ := os.ReadDir(root) // No folder, no skills.
	for _, entry := range entries {
		path := filepath.Join(root, entry.Name())
		if entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		switch skill, err := content.ReadSkill(path); {
		case err != nil:
			in.Report(in.LevelOf(path), "skill-ignored", fault.From(err))
		case skill != nil:
			if skill.Strictness == markdown.Loose { // Here nobody has repaired it.
				skill.Flaw = fault.New(notStrict)
			}
			skills = append(skills, FoundSkill{*skill, path})
		case depth > 1:
			skills = append(skills, in.findSkills(path, depth-1, searched)...)
		}
	}
	return skills
}

// Owns reports whether playbook installed something at path for this harness.
func (in *Inspection) Owns(path string) bool {
	return slices.ContainsFunc(in.Records, func(r receipt.Record) bool { return r.Path == path && !r.Retired })
}

// LevelOf is the level of a fault that makes the harness pass over path: the user's own things only get a warning.
func (in *Inspection) LevelOf(path string) Level {
	if in.Owns(path) {
		return Broken
	}
	return Warning
}

// Twins returns the pairs of different skills that have one name.
func Twins(skills []FoundSkill) (pairs [][2]FoundSkill) {
	first := map[string]FoundSkill{}
	for _, skill := range skills {
		if earlier, taken := first[skill.ListedAs()]; !taken {
			first[skill.ListedAs()] = skill
		} else if fsutil.Real(earlier.Path) != fsutil.Real(skill.Path) {
			pairs = append(pairs, [2]FoundSkill{earlier, skill})
		}
	}
	return pairs
}
