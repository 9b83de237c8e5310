package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// Mirror claims path for an item's file or folder in the rules repo: a link or a copy, as the scope has it.
func (s *Setup) Mirror(part claim.Part, item, path, inRepo string) (err error) {
	c := claim.ForEntry(part, path, fsutil.NewLink(s.Repo()+string(filepath.Separator)+inRepo))
	c.Item = item
	if !s.Links() {
		c.Node, err = s.Playbook.Copy(inRepo)
	}
	s.addCopy(c, inRepo)
	return err
}

func (s *Setup) addCopy(c claim.Claim, inRepo string) {
	if c.Node.Type == fsutil.Absent {
		s.Skip(filepath.ToSlash(inRepo), "git ignores it in the rules repo, so it is private")
		return
	}
	s.Add(c)
}

// SkillsIn claims each skill in dir, for a harness that loads any folder with a SKILL.md.
func (s *Setup) SkillsIn(dir string) error {
	s.Claims = slices.Grow(s.Claims, len(s.Playbook.Skills))
	for _, skill := range s.Playbook.Skills {
		if err := s.addSkill(dir+string(filepath.Separator)+skill.Name, skill, whyCopy(skill)); err != nil {
			return err
		}
		if skill.HasHooks {
			s.noteOwnCode("skill "+skill.Name, "hooks")
		}
		if skill.Flaw != nil {
			s.Note(Note{Kind: Info, Text: "skill " + skill.Name + " may be misread: " + skill.Flaw.Error()})
		}
	}
	return nil
}

// SharedSkillsDir is the skills folder that several harnesses read.
func (l Location) SharedSkillsDir() string {
	return filepath.Join(l.Top, ".agents", "skills")
}

// StrictSkillsIn claims each skill in dir, for harnesses that need clean frontmatter.
// A skill is left out where the user has their own of that name in a rival folder that the harness also reads.
func (s *Setup) StrictSkillsIn(dir string, rivals ...string) error {
	return s.soundSkillsIn(dir, rivals, content.Skill.StrictFlaw)
}

// NamedSkillsIn is StrictSkillsIn for harnesses that also need a name in the frontmatter, and offer every skill to the model.
func (s *Setup) NamedSkillsIn(dir string, rivals ...string) error {
	return s.soundSkillsIn(dir, rivals, func(skill content.Skill) string {
		if skill.Manual {
			s.Skip("disable-model-invocation of skill "+skill.Name, "%s has no such setting", s.Identity.Title)
		}
		if skill.Declared == "" {
			return cmp.Or(skill.StrictFlaw(), "its SKILL.md has no name in its frontmatter")
		}
		return skill.StrictFlaw()
	})
}

func (s *Setup) soundSkillsIn(dir string, rivals []string, flawOf func(content.Skill) string) error {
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
		default:
			err = s.addSkill(path, skill, whyStrictCopy(skill))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isRival reports whether a folder will hold a skill of the user's after this run.
func (s *Setup) isRival(folder, ours string, skill content.Skill) bool {
	if theirs, swapped := s.Swapped[folder]; swapped {
		return theirs
	}
	return fsutil.Exists(filepath.Join(folder, "SKILL.md")) && !s.leadsTo(folder, ours, skill)
}

// IsSkill reports whether a folder or link would be a skill if it were at path.
func IsSkill(path string, node fsutil.Node) bool {
	if node.Type != fsutil.Link {
		return slices.ContainsFunc(node.Children, func(child fsutil.Child) bool { return child.Name == "SKILL.md" })
	}
	if filepath.IsAbs(node.Target) {
		return fsutil.Exists(filepath.Join(node.Target, "SKILL.md"))
	}
	return fsutil.Exists(filepath.Join(filepath.Dir(path), node.Target, "SKILL.md"))
}

// leadsTo reports whether a folder is only another way to our skill.
func (s *Setup) leadsTo(folder, ours string, skill content.Skill) bool {
	return slices.Contains([]string{fsutil.Real(ours), fsutil.Real(filepath.Join(s.Playbook.Dir, skill.Dir()))}, fsutil.Real(folder))
}

const notStrict = "its frontmatter is not strict YAML"

// whyCopy says why even a forgiving harness cannot be given a skill's folder as it is, or returns "".
func whyCopy(skill content.Skill) string {
	switch {
	case skill.Plugin:
		return "its " + content.PluginFolder + " would make it a plugin"
	case skill.Pointers:
		return "its Git LFS pointers are left out"
	case skill.Wide:
		return "its SKILL.md is UTF-16"
	case skill.Strictness == markdown.Loose:
		return notStrict
	}
	return ""
}

// whyStrictCopy is whyCopy for harnesses that need clean frontmatter.
func whyStrictCopy(skill content.Skill) string {
	switch {
	case skill.Encoded || skill.Linked:
		return "its SKILL.md is a link or starts with a byte order mark"
	case skill.Strictness != markdown.Strict:
		return notStrict
	}
	return whyCopy(skill)
}

// addSkill claims a link to a skill, or a clean copy in a project and where there is a reason for one.
func (s *Setup) addSkill(path string, skill content.Skill, reason string) error {
	if reason == "" && !s.Shared() {
		return s.Mirror(claim.Skills, skill.Name, path, skill.Dir())
	}
	read := s.Playbook.Copy
	if !s.Shared() && !s.Exposed(filepath.Dir(path)) {
		read = s.Playbook.CopyForOwner
	}
	node, err := read(skill.Dir())
	if err != nil && s.Shared() {
		return err
	}
	if err != nil {
		s.Skip("skill "+skill.Name, "it needs a copy, since %s, but %s", reason, err)
		return nil
	}
	node.Walk(skill.Dir(), func(name string, file fsutil.Node) {
		if !skill.Pointers && content.IsPointer(file.Content) {
			s.Skip(name, "it %s", content.ErrPointer)
		}
	})
	c := claim.ForEntry(claim.Skills, path, cleanSkill(node))
	c.Item = skill.Name
	if reason != "" {
		c.Rank = 1
	}
	s.addCopy(c, skill.Dir())
	if !s.Shared() && node.Type != fsutil.Absent {
		s.Note(Note{Kind: Info, Text: "skill " + skill.Name + " is a copy that sync renews, since " + reason})
	}
	return nil
}

// cleanSkill makes a skill's folder no more than a skill, and one that every harness can read.
func cleanSkill(folder fsutil.Node) fsutil.Node {
	folder.Children = slices.DeleteFunc(folder.Children, func(child fsutil.Child) bool {
		return strings.EqualFold(child.Name, content.PluginFolder)
	})
	for i, child := range folder.Children {
		if child.Name == "SKILL.md" {
			folder.Children[i].Content, _ = markdown.RepairFrontmatter(child.Content)
		}
	}
	return withoutPointers(folder)
}

func withoutPointers(folder fsutil.Node) fsutil.Node {
	var kept []fsutil.Child
	for _, child := range folder.Children {
		child.Node = withoutPointers(child.Node)
		isEmpty := child.Type == fsutil.Folder && child.Children == nil // git would not carry it to a teammate
		if !isEmpty && !content.IsPointer(child.Content) {
			kept = append(kept, child)
		}
	}
	folder.Children = kept
	return folder
}
