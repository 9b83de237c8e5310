package target

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/adapters/internal/inspect"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/markdown"
)

// Skills is a harness that loads each skill from a folder with a SKILL.md.
type Skills struct {
	Dir   Path
	Needs Frontmatter
	// Rivals lists the other folders that it reads. A skill is left out if the user has one of that name there.
	Rivals []Path
	// Notes, if set, tells the user of the harness's quirks before any skill is claimed.
	Notes func(*harness.Setup)
	// Check runs after the checks that every harness with these Needs gets.
	Check func(*harness.Inspection)
}

// Frontmatter says how much a harness asks of a SKILL.md.
type Frontmatter int

// Each asks more than the one before.
const (
	// AnyFrontmatter is Claude Code's way: it forgives mistakes, and runs the hooks that it finds there.
	AnyFrontmatter Frontmatter = iota
	// StrictFrontmatter is valid YAML with a description, in a plain UTF-8 file.
	StrictFrontmatter
	// NameInFrontmatter also has a name. Such a harness offers every skill to the model.
	NameInFrontmatter
)

// Target implements Row.
func (k Skills) Target() harness.Target {
	return harness.Target{Install: k.install, Places: k.Dir.AsFolder, Check: k.check}
}

func (k Skills) install(s *harness.Setup) error {
	if k.Notes != nil {
		k.Notes(s)
	}
	dir := k.Dir.At(s.Location)
	rivals := k.rivalsByName(s)
	s.Claims = slices.Grow(s.Claims, len(s.Playbook.Skills))
	for _, skill := range s.Playbook.Skills {
		path := filepath.Join(dir, skill.Name)
		if skill.Manual && k.Needs == NameInFrontmatter {
			s.Skip("disable-model-invocation of skill "+skill.Name, "%s has no such setting", s.Identity.Title)
		}
		if flaw := k.Needs.flaw(skill); flaw != "" {
			s.Skip("skill "+skill.Name, "%s", flaw)
			continue
		}
		if rival := rivals[skill.Name]; rival != "" && isUsersSkill(s, rival, path, skill) {
			s.Skip("skill "+skill.Name, "you have your own, %s", s.Show(rival))
			continue
		}
		if err := addSkill(s, path, skill, k.Needs.whyCopy(skill)); err != nil {
			return err
		}
		if k.Needs == AnyFrontmatter {
			noteFrontmatter(s, skill)
		}
	}
	return nil
}

// flaw says why the harness would not load a skill, or returns "".
func (needs Frontmatter) flaw(skill content.Skill) string {
	switch {
	case needs == AnyFrontmatter:
		return ""
	case needs == NameInFrontmatter && skill.Declared == "":
		return cmp.Or(skill.StrictFlaw(), "its SKILL.md has no name in its frontmatter")
	}
	return skill.StrictFlaw()
}

// whyCopy says why the harness cannot be given a skill's folder as it is, or returns "".
func (needs Frontmatter) whyCopy(skill content.Skill) string {
	strict := needs != AnyFrontmatter
	switch {
	case strict && (skill.HasBOM || skill.Linked):
		return inspect.LinkedOrEncoded
	case strict && skill.Strictness != markdown.Strict:
		return inspect.NotStrict
	case skill.Plugin:
		return "its " + content.PluginFolder + " would make it a plugin"
	case skill.Pointers:
		return "its Git LFS pointers are left out"
	case skill.IsUTF16:
		return "its SKILL.md is UTF-16"
	case skill.Strictness == markdown.Loose:
		return inspect.NotStrict
	}
	return ""
}

func noteFrontmatter(s *harness.Setup, skill content.Skill) {
	if skill.HasHooks {
		noteOwnCode(s, "skill "+skill.Name, "hooks")
	}
	if skill.Flaw != nil {
		s.Inform("skill %s may be misread: %v", skill.Name, skill.Flaw)
	}
}

// noteOwnCode names hooks or servers that come with an item, whatever parts are chosen.
func noteOwnCode(s *harness.Setup, item, key string) {
	s.Inform("%s has %s in its frontmatter, which run once it is used", item, key)
}

// rivalsByName has the path of each entry in the rival folders that is not playbook's.
func (k Skills) rivalsByName(s *harness.Setup) map[string]string {
	paths := map[string]string{}
	for _, rival := range k.Rivals {
		dir := rival.At(s.Location)
		entries, _ := os.ReadDir(dir) // No folder, no rivals.
		if len(entries) == 0 || fsutil.SamePlace(dir, k.Dir.At(s.Location)) {
			continue
		}
		for _, entry := range entries {
			paths[entry.Name()] = filepath.Join(dir, entry.Name())
		}
	}
	for _, record := range s.Records {
		name := filepath.Base(record.Path)
		if !record.Retired && paths[name] == record.Path && !s.UserSkillsAfter[record.Path] {
			delete(paths, name) // It is playbook's, for another harness.
		}
	}
	return paths
}

// isUsersSkill reports whether a folder will hold a skill of the user's after this run, and not just lead to ours.
func isUsersSkill(s *harness.Setup, folder, ours string, skill content.Skill) bool {
	if s.SetsAside(folder) {
		return false
	}
	if theirs, swapped := s.UserSkillsAfter[folder]; swapped {
		return theirs
	}
	resolved := fsutil.Real(folder)
	original := filepath.Join(s.Playbook.Dir, skill.Dir())
	leadsToOurs := resolved == fsutil.Real(ours) || resolved == fsutil.Real(original)
	return !leadsToOurs && fsutil.Exists(filepath.Join(folder, "SKILL.md"))
}

// addSkill claims a link to a skill, or a clean copy where the scope has no links or there is a reason for one.
func addSkill(s *harness.Setup, path string, skill content.Skill, whyCopy string) error {
	if s.Links() && whyCopy == "" {
		return s.Mirror(claim.Skills, skill.Name, path, skill.Dir())
	}
	read := s.Playbook.CopyForOwner
	if s.OthersSee(filepath.Dir(path)) {
		read = s.Playbook.Copy
	}
	folder, err := read(skill.Dir())
	if err != nil && s.Links() {
		s.Skip("skill "+skill.Name, "it needs a copy, since %s, but %s", whyCopy, err)
		return nil
	}
	if err != nil {
		return err
	}
	folder.Walk(skill.Dir(), func(name string, file fsutil.Node) {
		if !skill.Pointers && content.IsPointer(file.Content) {
			s.Skip(name, "it %s", content.ErrPointer)
		}
	})
	c := claim.ForEntry(claim.Skills, path, cleanSkill(folder))
	c.Item = skill.Name
	if whyCopy != "" {
		c.Rank = 1 // The copy also serves a harness that shares the folder and would take a link.
	}
	s.AddCopy(c, skill.Dir())
	if s.Links() && folder.Type != fsutil.Absent {
		s.Inform("skill %s is a copy that sync renews, since %s", skill.Name, whyCopy)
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

func (k Skills) check(in *harness.Inspection) {
	if k.Needs == AnyFrontmatter {
		checkSkillFolders(in, k.Dir.At(in.Location))
	}
	if k.Check != nil {
		k.Check(in)
	}
}

// checkSkillFolders is for a harness that takes each folder in dir for a skill, and looks no deeper.
func checkSkillFolders(in *harness.Inspection, dir string) {
	var loaded []inspect.Skill
	for _, skill := range inspect.Skills(in, dir, 2) {
		if filepath.Dir(skill.Path) == dir {
			loaded = append(loaded, skill)
			continue
		}
		failure := fault.New("is nested too deep for %s to load", in.Identity.Title).In(skill.Path)
		in.Report(harness.Warning, "skill-ignored", failure.Try("Move it up into %s.", in.Show(dir)))
	}
	for original, second := range inspect.Namesakes(loaded) {
		if second.Name == second.Declared {
			original, second = second, original
		}
		failure := fault.New("loads as a second skill beside %s", original.Name).In(second.Path).
			Try("If it is a backup, move it out of %s.", in.Show(dir))
		in.Report(harness.Warning, "duplicate-skill", failure)
	}
}
