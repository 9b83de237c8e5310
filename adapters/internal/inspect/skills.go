// Package inspect holds what the adapters' checks for doctor have in common.
package inspect

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/markdown"
)

// maxSearched bounds the folders that are searched below one root, where a link may lead into a whole disk.
const maxSearched = 2000

// Why a harness that needs clean frontmatter cannot take a skill as it is.
const (
	NotStrict       = "its frontmatter is not strict YAML"
	LinkedOrEncoded = "its SKILL.md is a link or starts with a byte order mark"
)

// Skill is a skill in one of a harness's folders.
type Skill struct {
	content.Skill
	Path string // of its folder
}

// ListedAs is the skill's name in a harness that goes by the frontmatter.
func (s Skill) ListedAs() string { return cmp.Or(s.Declared, s.Name) }

// Skills lists the skills down to a depth below root. It follows links, and passes over hidden folders.
func Skills(in *harness.Inspection, root string, depth int) []Skill {
	return findSkills(in, root, depth, map[string]bool{})
}

func findSkills(in *harness.Inspection, root string, depth int, searched map[string]bool) (skills []Skill) {
	resolved := fsutil.Real(root)
	if searched[resolved] || len(searched) >= maxSearched {
		return nil
	}
	searched[resolved] = true
	entries, _ := os.ReadDir(root) // No folder, no skills.
	for _, entry := range entries {
		if entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(root, entry.Name())
		skill, err := content.ReadSkill(path)
		switch {
		case err != nil:
			in.Report(in.LevelOf(path), "skill-ignored", fault.From(err))
		case skill != nil:
			if skill.Strictness == markdown.Loose { // Here nobody has repaired it.
				skill.Flaw = fault.New(NotStrict)
			}
			skills = append(skills, Skill{*skill, path})
		case depth > 1:
			skills = append(skills, findSkills(in, path, depth-1, searched)...)
		}
	}
	return skills
}

// Namesakes yields the pairs of different skills that have one name, the earlier one first.
func Namesakes(skills []Skill) iter.Seq2[Skill, Skill] {
	return func(yield func(Skill, Skill) bool) {
		first := map[string]Skill{}
		for _, skill := range skills {
			earlier, taken := first[skill.ListedAs()]
			if !taken {
				first[skill.ListedAs()] = skill
			} else if !fsutil.SamePlace(earlier.Path, skill.Path) && !yield(earlier, skill) {
				return
			}
		}
	}
}
