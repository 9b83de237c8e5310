// Package ties finds the user items that work only where they are, which init must leave in place. A tie is whatever
// a copy in a rules repo would break: a link, a path that leads outside, or a script that writes beside itself.
//
// Scripts are read with patterns, and never run. What the patterns do not know counts as a tie.
package ties

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/lazy"
	"playbook/internal/machine"
	"playbook/internal/markdown"
)

// Survey knows the ties of a user's own items.
type Survey struct {
	Machine machine.Machine
	// Items has the reason in WhyNotCopied for each one that is known to be tied.
	Items []harness.UserItem

	hookFolders map[string]*hookFolder // by path
	// siblings has, by a skill's path, its references into other skills of the same folder.
	siblings  map[string][]reference
	realPaths map[string]string // by a user item's path
}

// NewSurvey gives a reason to stay to each user item that has one whatever becomes of the others.
func NewSurvey(m machine.Machine, userItems []harness.UserItem) *Survey {
	s := &Survey{
		Machine:     m,
		Items:       slices.Clone(userItems),
		hookFolders: map[string]*hookFolder{},
		siblings:    map[string][]reference{},
		realPaths:   map[string]string{},
	}
	for _, b := range userItems {
		s.realPaths[b.Path] = fsutil.Real(b.Path)
	}
	for i := range s.Items {
		b := &s.Items[i]
		if b.WhyNotCopied == "" && isWhole(*b) {
			b.WhyNotCopied = s.whyLinked(*b)
		}
		// The references of a skill that stays count too: it may need a sibling to stay.
		if b.Part == claim.Skills {
			b.WhyNotCopied = cmp.Or(b.WhyNotCopied, s.whySkillIsTied(*b))
		}
	}
	s.keepNamedPaths()
	return s
}

// isWhole reports whether a user item is a file or folder of its own.
func isWhole(b harness.UserItem) bool {
	return len(b.SetAside) == 1 && b.SetAside[0].Kind == claim.Entry
}

// DeclaredName is the name that a harness knows a user item by. A Markdown file's frontmatter beats its file name.
func DeclaredName(b harness.UserItem) string {
	var header struct{ Name string }
	_, _, _ = markdown.DecodeFrontmatterLoosely(b.Node.Content, &header) // A broken header declares none.
	return cmp.Or(header.Name, b.Name)
}

func isLink(path string) bool {
	node, _ := fsutil.Stat(path)
	return node.Type == fsutil.Link
}

func linkedTo(m machine.Machine, target string) string {
	return "is a link to " + m.Tilde(target) + ", and a copy would miss its updates"
}

// whyLinked keeps a link, unless it only gives one harness what another has.
func (s *Survey) whyLinked(b harness.UserItem) string {
	if !isLink(b.Path) {
		return ""
	}
	target := s.realPaths[b.Path]
	for _, other := range s.Items {
		isTarget := s.realPaths[other.Path] == target && !isLink(other.Path)
		if isTarget && other.Part == b.Part && DeclaredName(other) == DeclaredName(b) {
			return ""
		}
	}
	return "it " + linkedTo(s.Machine, target)
}

// whySkillIsTied also records the skill's references to its siblings, which are no tie while those move too.
func (s *Survey) whySkillIsTied(b harness.UserItem) string {
	files := textFiles("", b.Node)
	lookedUp := lookedUpReferences(s.Machine.Home, filepath.Dir(fsutil.Real(b.Path)), files)
	var strays []reference
	for _, r := range slices.Concat(outsideReferences(b.Path, files), lookedUp) {
		if s.isInSibling(b, r.target) {
			s.siblings[b.Path] = append(s.siblings[b.Path], r)
		} else {
			strays = append(strays, r)
		}
	}
	if strays != nil {
		return strays[0].describe(s.Machine, b.Name)
	}
	// The installed skill is a link, so what it writes in its folder would land in the repo.
	copied := newLocator(files, skillFolderPattern(s.Machine, b))
	for _, file := range files {
		inLogs := strings.HasPrefix(file.name, "logs/") && !file.isScript()
		if inLogs || path.Ext(file.name) == ".log" {
			return b.Name + "/" + file.name + " is a log"
		}
		if problem := copied.whyTied(file); problem != "" {
			return b.Name + "/" + problem
		}
	}
	return ""
}

// skillFolderPattern matches the ways in which a skill's files spell out its folder.
func skillFolderPattern(m machine.Machine, b harness.UserItem) string {
	name := regexp.QuoteMeta(b.Name)
	return strings.Join([]string{
		`\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR`,
		homePattern(m, b.Path),
		`(?:_DIR|_HOME|["']\.\w+)\}?"?/skills/` + name, // $CODEX_HOME/skills/notes
		`skills["'][ ,/+]+["']` + name,                 // home / ".claude" / "skills" / "notes"
	}, "|")
}

// isInSibling reports whether target lies in a skill beside b.
func (s *Survey) isInSibling(b harness.UserItem, target string) bool {
	return slices.ContainsFunc(s.Items, func(other harness.UserItem) bool {
		isSibling := other.Part == b.Part && filepath.Dir(other.Path) == filepath.Dir(b.Path)
		return isSibling && fsutil.Contains(other.Path, target)
	})
}

// keepNamedPaths keeps what take-over would remove from a path that something else names.
func (s *Survey) keepNamedPaths() {
	texts := make([][]textFile, len(s.Items))
	for i, b := range s.Items {
		texts[i] = s.textsOf(b)
	}
	for i := range s.Items {
		b := &s.Items[i]
		if b.WhyNotCopied != "" || !b.InstalledElsewhere {
			continue
		}
		folder := "/" + filepath.Base(filepath.Dir(b.Path)) + "/"
		for j, other := range s.Items {
			// Rules that name other rules still have them, in the same text.
			if b.Part == claim.Rules && other.Part == claim.Rules {
				continue
			}
			names := func(file textFile) bool {
				byPattern := other.Part == claim.Hooks && file.names(folder+"*")
				return byPattern || file.names(folder+filepath.Base(b.Path))
			}
			if slices.ContainsFunc(texts[j], names) {
				b.WhyNotCopied = "its path is named in " + other.Label
				break
			}
		}
	}
}

// absoluteWord matches a path in a command. The first group is the home folder, if it starts from there.
var absoluteWord = lazy.Pattern(`(~|\$HOME"?|\$\{HOME\}"?)?(/[^\s"';&|<>()]+)`)

// textsOf returns a user item's text. A hook's includes the scripts that it runs.
func (s *Survey) textsOf(b harness.UserItem) []textFile {
	if b.Part != claim.Hooks {
		return append(textFiles("", b.Node), textFile{text: b.Text})
	}
	files := []textFile{{text: b.Hook.Command}}
	folder := s.hookFolderOf(b)
	for _, match := range absoluteWord().FindAllStringSubmatch(b.Hook.Command, -1) {
		file := filepath.Clean(match[2])
		if match[1] != "" {
			file = filepath.Join(s.Machine.Home, file)
		}
		if name, inside := fsutil.Within(folder.dir, file); inside {
			files = append(files, folder.filesIn(folder.withNeighbours(entryOf(name)))...)
		} else if fsutil.Contains(s.Machine.Home, file) {
			text, _ := fsutil.ReadFile(file) // The word may be no file at all.
			files = append(files, textFiles(filepath.Base(file), fsutil.NewFile(text, 0))...)
		}
	}
	return files
}

// KeepDependants keeps what cannot move without something that is left, and reports whether there was any.
func (s *Survey) KeepDependants(left []harness.UserItem) (changed bool) {
	for i := range s.Items {
		b := &s.Items[i]
		if b.WhyNotCopied != "" || !isWhole(*b) {
			continue
		}
		for _, other := range left {
			if isWhole(other) && other.Path != b.Path {
				b.WhyNotCopied = cmp.Or(b.WhyNotCopied, s.whyNeeded(*b, other))
			}
		}
		changed = changed || b.WhyNotCopied != ""
	}
	return changed
}

// whyNeeded says why b has to stay with something that is left, or returns "".
func (s *Survey) whyNeeded(b, left harness.UserItem) string {
	for _, r := range s.siblings[b.Path] {
		if fsutil.Contains(left.Path, r.target) {
			return r.describe(s.Machine, b.Name) + ", which stays"
		}
	}
	for _, r := range s.siblings[left.Path] {
		if b.InstalledElsewhere && fsutil.Contains(b.Path, r.target) {
			return "its path is named in " + left.Label
		}
	}
	if s.realPaths[b.Path] == s.realPaths[left.Path] {
		return "it is the same as " + s.Machine.Tilde(left.Path) + ", which stays"
	}
	return ""
}
