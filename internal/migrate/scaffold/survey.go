package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// survey finds the belongings that work only where they are.
type survey struct {
	machine     machine.Machine
	belongings  []harness.Belonging
	hookFolders map[string]*hookFolder
	// siblings has, by a skill's path, its references into other skills of the same folder.
	siblings  map[string][]reference
	realPaths map[string]string
}

// newSurvey gives a reason to stay to each belonging that has one whatever becomes of the others.
func newSurvey(m machine.Machine, belongings []harness.Belonging) *survey {
	s := &survey{
		machine:     m,
		belongings:  slices.Clone(belongings),
		hookFolders: map[string]*hookFolder{},
		siblings:    map[string][]reference{},
		realPaths:   map[string]string{},
	}
	for _, b := range belongings {
		s.realPaths[b.Path] = fsutil.Real(b.Path)
	}
	for i := range s.belongings {
		b := &s.belongings[i]
		if b.Stays == "" && isWhole(*b) {
			b.Stays = s.whyLinked(*b)
		}
		// The references of a skill that stays count too: it may need a sibling to stay.
		if b.Part == claim.Skills {
			b.Stays = cmp.Or(b.Stays, s.whySkillIsTied(*b))
		}
	}
	s.keepNamedPaths()
	return s
}

// isWhole reports whether a belonging is a file or folder of its own.
func isWhole(b harness.Belonging) bool { return len(b.Lift) == 1 && b.Lift[0].Kind == claim.Entry }

func isLink(path string) bool {
	node, _ := fsutil.Stat(path)
	return node.Type == fsutil.Link
}

func linkedTo(m machine.Machine, target string) string {
	return "is a link to " + m.Tilde(target) + ", and a copy would miss its updates"
}

// whyLinked keeps a link, unless it only gives one harness what another has.
func (s *survey) whyLinked(b harness.Belonging) string {
	if !isLink(b.Path) {
		return ""
	}
	target := s.realPaths[b.Path]
	for _, other := range s.belongings {
		if other.Label == b.Label && s.realPaths[other.Path] == target && !isLink(other.Path) {
			return ""
		}
	}
	return "it " + linkedTo(s.machine, target)
}

func (r reference) describe(m machine.Machine, folder string) string {
	return fmt.Sprintf("%s/%s:%d uses %s", folder, r.file, r.line, m.Tilde(r.target))
}

func (s *survey) whySkillIsTied(b harness.Belonging) string {
	files := textFiles("", b.Node)
	lookedUp := lookedUpReferences(s.machine.Home, filepath.Dir(fsutil.Real(b.Path)), files)
	var strays []reference
	for _, r := range slices.Concat(outsideReferences(b.Path, files), lookedUp) {
		if s.isInSibling(b, r.target) {
			s.siblings[b.Path] = append(s.siblings[b.Path], r)
		} else {
			strays = append(strays, r)
		}
	}
	if strays != nil {
		return strays[0].describe(s.machine, b.Name)
	}
	// The installed skill is a link, so what it writes in its folder would land in the repo.
	copied := newLocator(files, skillFolderPattern(s.machine, b))
	for _, file := range files {
		if path.Ext(file.name) == ".log" || strings.HasPrefix(file.name, "logs/") && !file.isScript() {
			return b.Name + "/" + file.name + " is a log"
		}
		if problem := copied.whyTied(file); problem != "" {
			return b.Name + "/" + problem
		}
	}
	return ""
}

// skillFolderPattern matches the ways in which a skill's files spell out its folder.
func skillFolderPattern(m machine.Machine, b harness.Belonging) string {
	name := regexp.QuoteMeta(b.Name)
	return strings.Join([]string{
		`\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR`,
		homePattern(m, b.Path),
		`(?:_DIR|_HOME|["']\.\w+)\}?"?/skills/` + name, // $CODEX_HOME/skills/notes
		`skills["'][ ,/+]+["']` + name,                 // home / ".claude" / "skills" / "notes"
	}, "|")
}

// isInSibling reports whether target lies in a skill beside b.
func (s *survey) isInSibling(b harness.Belonging, target string) bool {
	return slices.ContainsFunc(s.belongings, func(other harness.Belonging) bool {
		_, inside := fsutil.Within(other.Path, target)
		return inside && other.Part == claim.Skills && filepath.Dir(other.Path) == filepath.Dir(b.Path)
	})
}

// keepNamedPaths keeps what take-over would remove from a path that something else names.
func (s *survey) keepNamedPaths() {
	texts := make([][]textFile, len(s.belongings))
	for i, b := range s.belongings {
		texts[i] = s.textsOf(b)
	}
	for i := range s.belongings {
		b := &s.belongings[i]
		if b.Stays != "" || !b.Vacates {
			continue
		}
		folder := "/" + filepath.Base(filepath.Dir(b.Path)) + "/"
		for j, user := range s.belongings {
			// Rules that name other rules still have them, in the same text.
			if b.Part == claim.Rules && user.Part == claim.Rules {
				continue
			}
			names := func(file textFile) bool {
				byPattern := user.Part == claim.Hooks && file.names(folder+"*")
				return byPattern || file.names(folder+filepath.Base(b.Path))
			}
			if slices.ContainsFunc(texts[j], names) {
				b.Stays = "its path is named in " + user.Label
				break
			}
		}
	}
}

var absoluteWord = lazyPattern(`(~|\$HOME"?|\$\{HOME\}"?)?(/[^\s"';&|<>()]+)`)

// textsOf returns a belonging's text. A hook's includes the scripts that it runs.
func (s *survey) textsOf(b harness.Belonging) []textFile {
	if b.Part != claim.Hooks {
		return append(textFiles("", b.Node), textFile{text: b.Text})
	}
	files := []textFile{{text: b.Hook.Command}}
	folder := s.hookFolderOf(b)
	for _, match := range absoluteWord().FindAllStringSubmatch(b.Hook.Command, -1) {
		file := filepath.Clean(match[2])
		if match[1] != "" {
			file = filepath.Join(s.machine.Home, file)
		}
		if name, inside := fsutil.Within(folder.dir, file); inside {
			top, _, _ := strings.Cut(filepath.ToSlash(name), "/")
			files = append(files, folder.filesIn(folder.withNeighbours([]string{top}))...)
		} else if _, inHome := fsutil.Within(s.machine.Home, file); inHome {
			text, _ := fsutil.ReadFile(file) // The word may be no file at all.
			files = append(files, textFiles(filepath.Base(file), fsutil.NewFile(text, 0))...)
		}
	}
	return files
}

// keepDependants keeps what cannot move without something that is left, and reports whether there was any.
func (s *survey) keepDependants(left []harness.Belonging) (changed bool) {
	for i := range s.belongings {
		b := &s.belongings[i]
		if b.Stays != "" || !isWhole(*b) {
			continue
		}
		for _, other := range left {
			if isWhole(other) && other.Path != b.Path {
				b.Stays = cmp.Or(b.Stays, s.whyNeeded(*b, other))
			}
		}
		changed = changed || b.Stays != ""
	}
	return changed
}

// whyNeeded says why b has to stay with something that is left, or returns "".
func (s *survey) whyNeeded(b, left harness.Belonging) string {
	for _, r := range s.siblings[b.Path] {
		if _, inside := fsutil.Within(left.Path, r.target); inside {
			return r.describe(s.machine, b.Name) + ", which stays"
		}
	}
	for _, r := range s.siblings[left.Path] {
		if _, inside := fsutil.Within(b.Path, r.target); inside && b.Vacates {
			return "its path is named in " + left.Label
		}
	}
	if s.realPaths[b.Path] == s.realPaths[left.Path] {
		return "it is the same as " + s.machine.Tilde(left.Path) + ", which stays"
	}
	return ""
}
