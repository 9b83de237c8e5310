package content

import (
	"io/fs"
	"path"
	"strings"

	"playbook/internal/git"
	"playbook/internal/source"
)

// fewSkills is how many skills are searched before it pays to start git.
const fewSkills = 64

// A skillScan looks in skills for a plugin folder and for Git LFS pointers. Opening every folder of every skill would
// slow each sync, so it first rules out the skills that a list of the repo's files shows to have neither.
type skillScan struct {
	tree tree
	// needsNoSearch has the skills that need no search.
	needsNoSearch map[string]bool
	// checkout means that the list came from git, which does not know of a plugin folder that was never added.
	checkout bool
	// mayUseLFS says that attributes above the skills may use Git LFS.
	mayUseLFS bool
}

func (p *Playbook) prepareSkillScan(skills int) skillScan {
	t := p.tree
	scan := skillScan{tree: t, checkout: p.input.Checkout}
	scan.mayUseLFS = t.isLink(skillsFolder) || t.usesLFS(".") || t.usesLFS(skillsFolder)
	if scan.mayUseLFS {
		return scan
	}
	if !scan.checkout {
		scan.needsNoSearch = t.plainSkills(source.Landmarks(p.Dir))
	} else if skills > fewSkills {
		scan.needsNoSearch = t.plainSkills(trackedLandmarks(p.Dir))
	}
	return scan
}

// trackedLandmarks is source.Landmarks for a checkout: the skills and the attributes files in git's index.
func trackedLandmarks(dir string) []string {
	if _, inGit := git.Find(dir); !inGit {
		return nil
	}
	listed, err := git.Run(dir, "ls-files", "-z", "--", "*/"+SkillFile, "*"+attributesFile)
	if err != nil {
		return nil // Every skill is then searched.
	}
	return strings.Split(listed, "\x00")
}

// plainSkills picks the listed skills that have no plugin folder, and on which no attribute of Git LFS bears.
func (t tree) plainSkills(landmarks []string) map[string]bool {
	plain := make(map[string]bool, len(landmarks))
	var mustSearch []string
	for _, file := range landmarks {
		below, inSkills := strings.CutPrefix(file, skillsFolder+"/")
		skill, rest, inFolder := strings.Cut(below, "/")
		inSkill := inSkills && inFolder
		isLFS := path.Base(file) == attributesFile && t.usesLFS(path.Dir(file))
		switch {
		case isLFS && !inSkill:
			return nil // Any skill may link to its files.
		case !inSkill:
			continue
		case isLFS || strings.EqualFold(rest, PluginFolder):
			mustSearch = append(mustSearch, skill)
		case rest == SkillFile:
			plain[skill] = true
		}
	}
	for _, skill := range mustSearch {
		delete(plain, skill)
	}
	return plain
}

// inspect says whether a skill holds a plugin folder, and lists its pointers.
func (s skillScan) inspect(skill fs.DirEntry) (plugin bool, pointers []string) {
	folder := skillsFolder + "/" + skill.Name()
	if s.needsNoSearch[skill.Name()] {
		return s.checkout && s.tree.exists(folder+"/"+PluginFolder), nil
	}
	entries, _ := s.tree.entries(folder) // A folder that cannot be listed may still be entered.
	if entries == nil {
		return s.tree.exists(folder + "/" + PluginFolder), nil
	}
	return hasEntry(entries, PluginFolder), s.tree.pointersAmong(folder, entries, s.mayUseLFS || isLinkEntry(skill))
}
