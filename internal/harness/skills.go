package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/compose"
	"playbook/internal/disk"
)

// Mirror claims path for a file or folder of the rules repo: a link in user scope, and a copy in a project.
func (s *Setup) Mirror(part claim.Part, path, inRepo string) error {
	if s.Project != "" {
		return s.copy(part, path, inRepo)
	}
	s.Add(claim.ForEntry(part, path, disk.NewLink(s.Repo()+string(filepath.Separator)+inRepo)))
	return nil
}

func (s *Setup) copy(part claim.Part, path, inRepo string) error {
	node, err := s.Playbook.Copy(inRepo)
	s.addCopy(claim.ForEntry(part, path, node), inRepo)
	return err
}

func (s *Setup) addCopy(c claim.Claim, inRepo string) {
	if c.Node.Type == disk.Absent {
		s.Skip(filepath.ToSlash(inRepo), "git ignores it in the rules repo, so it is private")
		return
	}
	s.Add(c)
}

// SkillsIn claims each skill in dir, for a harness that loads any folder with a SKILL.md.
func (s *Setup) SkillsIn(dir string) error {
	s.Claims = slices.Grow(s.Claims, len(s.Playbook.Skills))
	for _, skill := range s.Playbook.Skills {
		var err error
		if path := dir + string(filepath.Separator) + skill.Name; skill.Wide {
			err = s.copySkill(path, skill)
		} else {
			err = s.Mirror(claim.Skills, path, skill.Dir())
		}
		if err != nil {
			return err
		}
		if skill.Flaw != nil {
			s.Note(Note{Kind: Info, Text: "skill " + skill.Name + " may be misread: " + skill.Flaw.Error()})
		}
	}
	return nil
}

// SharedSkillsDir is the skills folder that several harnesses read.
func (l Location) SharedSkillsDir() string {
	if l.Project != "" {
		return filepath.Join(l.Project, ".agents", "skills")
	}
	return filepath.Join(l.Machine.Home, ".agents", "skills")
}

// StrictSkillsIn claims each skill in dir, for harnesses that need clean frontmatter.
// A skill is left out where the user has their own of that name in a rival folder that the harness also reads.
func (s *Setup) StrictSkillsIn(dir string, rivals ...string) error {
	return s.soundSkillsIn(dir, rivals, compose.Skill.StrictFlaw)
}

// NamedSkillsIn is StrictSkillsIn for harnesses that also need a name in the frontmatter, and offer every skill to the model.
func (s *Setup) NamedSkillsIn(dir string, rivals ...string) error {
	return s.soundSkillsIn(dir, rivals, func(skill compose.Skill) string {
		if skill.Manual {
			s.Skip("disable-model-invocation of skill "+skill.Name, "%s has no such setting", s.Identity.Title)
		}
		if skill.Declared == "" {
			return cmp.Or(skill.StrictFlaw(), "its SKILL.md has no name in its frontmatter")
		}
		return skill.StrictFlaw()
	})
}

func (s *Setup) soundSkillsIn(dir string, rivals []string, flawOf func(compose.Skill) string) error {
	taken := map[string]string{}
	for _, rival := range rivals {
		if entries, _ := os.ReadDir(rival); entries != nil && s.paths.Real(rival) != s.paths.Real(dir) {
			for _, entry := range entries {
				taken[entry.Name()] = filepath.Join(rival, entry.Name())
			}
		}
	}
	for _, record := range s.Records {
		if name := filepath.Base(record.Path); !record.Retired && taken[name] == record.Path && !s.Swapped[record.Path] {
			delete(taken, name) // It is playbook's, for another harness.
		}
	}
	s.Claims = slices.Grow(s.Claims, len(s.Playbook.Skills))
	for _, skill := range s.Playbook.Skills {
		var err error
		path, theirs := dir+string(filepath.Separator)+skill.Name, taken[skill.Name]
		switch flaw := flawOf(skill); {
		case flaw != "":
			s.Skip("skill "+skill.Name, "%s", flaw)
		case theirs != "" && !s.Evicts(theirs) && s.isRival(theirs, path, skill):
			s.Skip("skill "+skill.Name, "you have your own, %s", s.Show(theirs))
		case skill.Encoded || skill.Linked:
			err = s.copySkill(path, skill)
		default:
			err = s.Mirror(claim.Skills, path, skill.Dir())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isRival reports whether a folder will hold a skill of the user's after this run.
func (s *Setup) isRival(folder, ours string, skill compose.Skill) bool {
	if theirs, swapped := s.Swapped[folder]; swapped {
		return theirs
	}
	return disk.Exists(filepath.Join(folder, "SKILL.md")) && !s.leadsTo(folder, ours, skill)
}

// IsSkill reports whether a folder or link would be a skill if it were at path.
func IsSkill(path string, node disk.Node) bool {
	if node.Type != disk.Link {
		return slices.ContainsFunc(node.Children, func(child disk.Child) bool { return child.Name == "SKILL.md" })
	}
	if filepath.IsAbs(node.Target) {
		return disk.Exists(filepath.Join(node.Target, "SKILL.md"))
	}
	return disk.Exists(filepath.Join(filepath.Dir(path), node.Target, "SKILL.md"))
}

// leadsTo reports whether a folder is only another way to our skill.
func (s *Setup) leadsTo(folder, ours string, skill compose.Skill) bool {
	return slices.Contains([]string{disk.Real(ours), disk.Real(filepath.Join(s.Playbook.Dir, skill.Dir()))}, disk.Real(folder))
}

// copySkill serves a skill whose SKILL.md would be passed over as it is stored.
func (s *Setup) copySkill(path string, skill compose.Skill) error {
	node, err := s.Playbook.Copy(skill.Dir())
	c := claim.ForEntry(claim.Skills, path, node)
	c.Rank = 1
	s.addCopy(c, skill.Dir())
	if s.Project == "" {
		s.Note(Note{Kind: Info, Text: "skill " + skill.Name +
			" is a copy that sync renews, since its SKILL.md is a link or starts with a byte order mark"})
	}
	return err
}
