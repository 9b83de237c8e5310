package content

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/source"
)

// fewSkills is how many skills are searched before it pays to start git.
const fewSkills = 64

// An inventory spares a sync the search of each skill for a plugin folder and for Git LFS pointers.
type inventory struct {
	dir string
	// plain has the skills that are known to need no search.
	plain map[string]bool
	// mutable marks a checkout, where git does not know of a plugin folder that was never added.
	mutable bool
	// inLFS says that attributes above the skills may use Git LFS.
	inLFS bool
}

func (p *Playbook) takeInventory(skills int) inventory {
	v := inventory{dir: p.Dir, mutable: p.input.Checkout}
	skillsDir := filepath.Join(p.Dir, "skills")
	top, _ := fsutil.Stat(skillsDir) // It has just been read.
	v.inLFS = top.Type == fsutil.Link ||
		usesLFS(filepath.Join(p.Dir, attributesFile)) || usesLFS(filepath.Join(skillsDir, attributesFile))
	switch {
	case v.inLFS: // No skill is plain.
	case !v.mutable:
		v.plain = plainSkills(p.Dir, source.Landmarks(p.Dir))
	case skills > fewSkills:
		v.plain = plainSkills(p.Dir, trackedLandmarks(p.Dir))
	}
	return v
}

// trackedLandmarks lists the skills and the attributes files in git's index.
func trackedLandmarks(dir string) []string {
	if _, inGit := git.Find(dir); !inGit {
		return nil
	}
	listed, err := git.Run(dir, "ls-files", "-z", "--", "*/SKILL.md", "*"+attributesFile)
	if err != nil {
		return nil // Every skill is then searched.
	}
	return strings.Split(listed, "\x00")
}

// plainSkills picks the listed skills that have no plugin folder, and on which no attribute of Git LFS bears.
func plainSkills(dir string, landmarks []string) map[string]bool {
	plain := make(map[string]bool, len(landmarks))
	var suspect []string
	for _, file := range landmarks {
		below, inSkills := strings.CutPrefix(file, "skills/")
		skill, rest, inFolder := strings.Cut(below, "/")
		inSkill := inSkills && inFolder
		isLFS := path.Base(file) == attributesFile && usesLFS(filepath.Join(dir, file))
		switch {
		case isLFS && !inSkill:
			return nil // Any skill may link to its files.
		case isLFS, inSkill && strings.EqualFold(rest, PluginFolder):
			suspect = append(suspect, skill)
		case inSkill && rest == "SKILL.md":
			plain[skill] = true
		}
	}
	for _, skill := range suspect {
		delete(plain, skill)
	}
	return plain
}

// inspect says whether a skill holds a plugin folder, and lists its pointers.
func (v inventory) inspect(folder fs.DirEntry) (plugin bool, pointers []string) {
	skill := folder.Name()
	const separator = string(filepath.Separator)
	dir := v.dir + separator + "skills" + separator + skill
	if v.plain[skill] {
		return v.mutable && fsutil.Exists(dir+separator+PluginFolder), nil
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed may still be entered.
	if entries == nil {
		return fsutil.Exists(dir + separator + PluginFolder), nil
	}
	search := pointerSearch{repo: v.dir, inLFS: v.inLFS || isLinkEntry(folder)}
	return hasEntry(entries, PluginFolder), search.among("skills/"+skill, entries)
}
