package harness

import (
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// Mirror claims path for an item's file or folder in the rules repo: a link or a copy, as the scope has it.
func (s *Setup) Mirror(part claim.Part, item, path, inRepo string) (err error) {
	c := claim.ForEntry(part, path, fsutil.NewLink(filepath.Join(s.Repo(), inRepo)))
	c.Item = item
	if !s.Links() {
		c.Node, err = s.Playbook.Copy(inRepo)
	}
	if err == nil {
		s.AddCopy(c, inRepo)
	}
	return err
}

// AddCopy is Add for a copy of something in the rules repo. The copy is absent if all of the original is private.
func (s *Setup) AddCopy(c claim.Claim, inRepo string) {
	if c.Node.Type == fsutil.Absent {
		s.Skip(filepath.ToSlash(inRepo), "git ignores it in the rules repo, so it is private")
		return
	}
	s.Add(c)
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
