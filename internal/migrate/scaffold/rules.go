package scaffold

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
	"playbook/internal/markdown"
)

var (
	// importMention matches a code span, which is skipped, or an @path.
	importMention = lazyPattern("`[^`]*`|(?:^|\\s)@(?:\\\\ |\\S)*[\\w/]")
	listItem      = lazyPattern(`^(?:[-*+]|\d+[.)]) `)
)

// passage is a heading, a paragraph, a list item or a code block, with the blank lines above it.
type passage struct {
	text  string
	level int // of a heading
}

// A line that does a heading's job ranks below those of Markdown.
const (
	levelLabel  = 7 // **Python**
	levelLeadIn = 8 // For Python:
)

var (
	label     = lazyPattern(`^\s*(?:\*\*[^*\n]+\*\*:?|__[^_\n]+__:?)\s*$`)
	underline = lazyPattern(`^\s*[^\n]+\n(?:(=+)|--+) *\n$`)
	// fileTitle matches a title that names its file or its reader, and no subject.
	fileTitle = lazyPattern(`(?i)^(?:\b(?:claude|codex|agents?|override|md|code|cli|ai|my|global|personal|user|` +
		`general|rules|instructions|guidelines|preferences|memory|config|configuration|for)\b|[\s[:punct:]—–])*$`)
)

func (p passage) words() string { return strings.Join(strings.Fields(p.text), " ") }

func (p passage) isListItem() bool { return listItem().MatchString(p.words()) }

// rank is the level of a heading in any form, or 0.
func (p passage) rank() int {
	underlined := underline().FindStringSubmatch(p.text)
	switch {
	case p.level > 0 || p.isListItem():
		return p.level
	case underlined != nil && underlined[1] != "":
		return 1
	case underlined != nil:
		return 2
	case label().MatchString(p.text):
		return levelLabel
	case strings.HasSuffix(p.words(), ":"):
		return levelLeadIn
	}
	return 0
}

// heading is one that the text so far stands under.
type heading struct {
	passage
	written bool
	used    bool // something stands under it
}

// placed is a passage's words and the headings above it, which together are its meaning.
type placed struct {
	headings string
	words    string
}

// ruleJoiner writes one file, less what earlier files have under the same headings.
type ruleJoiner struct {
	earlier map[placed]bool
	own     map[placed]bool
	open    []heading // outermost first
	gap     bool      // a blank line went with something that was left out
	out     strings.Builder
}

// joinRules joins the files. People keep near copies for each harness, so what they share is written once.
func joinRules(m machine.Machine, files []harness.Belonging) string {
	var joined []string
	earlier := map[placed]bool{}
	for _, file := range files {
		j := &ruleJoiner{earlier: earlier, own: map[placed]bool{}}
		for _, p := range passages(file.Text, func(line string) string { return rebase(m, file.Path, files, line) }) {
			j.add(p)
		}
		j.closeHeadings(1)
		if text := strings.Trim(j.out.String(), "\n"); text != "" {
			joined = append(joined, text+"\n")
		}
		maps.Copy(earlier, j.own)
	}
	return strings.Join(joined, "\n")
}

func (j *ruleJoiner) add(p passage) {
	p.level = p.rank()
	if p.level > 0 {
		j.closeHeadings(p.level)
		j.markUsed()
		j.open = append(j.open, heading{passage: p})
		return
	}
	// A lead-in covers the list or the one paragraph that follows it.
	if len(j.open) > 0 && j.open[len(j.open)-1].used && !p.isListItem() {
		j.closeHeadings(levelLeadIn)
	}
	j.markUsed()
	if j.isNew(listItem().ReplaceAllString(p.words(), "")) {
		j.writeHeadings()
		j.write(p)
	} else if strings.HasPrefix(p.text, "\n") {
		j.gap = true
	}
}

func (j *ruleJoiner) markUsed() {
	for i := range j.open {
		j.open[i].used = true
	}
}

// closeHeadings ends the sections of this level and below. A heading with nothing under it is a rule itself.
func (j *ruleJoiner) closeHeadings(level int) {
	for len(j.open) > 0 && j.open[len(j.open)-1].level >= level {
		if last := j.open[len(j.open)-1]; !last.used && j.isNew("") {
			j.writeHeadings()
		}
		j.open = j.open[:len(j.open)-1]
	}
}

// isNew records words under the open headings, and reports whether no earlier file has them there.
func (j *ruleJoiner) isNew(words string) bool {
	key := placed{words: words}
	for _, h := range j.open {
		if title := strings.Trim(h.words(), "#=- "); h.level > 1 || !fileTitle().MatchString(title) {
			key.headings += title + "\n"
		}
	}
	j.own[key] = true
	return !j.earlier[key]
}

func (j *ruleJoiner) writeHeadings() {
	for i := range j.open {
		if !j.open[i].written {
			j.out.WriteString(j.open[i].text)
			j.open[i].written = true
		}
	}
}

func (j *ruleJoiner) write(p passage) {
	if j.gap && !strings.HasPrefix(p.text, "\n") {
		j.out.WriteString("\n")
	}
	j.out.WriteString(p.text)
	j.gap = false
}

// passages cuts a text up, and passes each line outside code through respell.
func passages(text string, respell func(string) string) (all []passage) {
	var fences markdown.Fences
	blanks := ""
	for line := range strings.SplitSeq(text, "\n") {
		inCode := fences.Closer() != ""
		fenced := fences.Next(line)
		if !fenced {
			if line = respell(line); strings.TrimSpace(line) == "" {
				blanks = "\n"
				continue
			}
		}
		level := len(line) - len(strings.TrimLeft(line, "#"))
		if inCode || !strings.HasPrefix(line[level:], " ") {
			level = 0
		}
		// What is indented, and a code block, belong to the text that leads into them.
		attached := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t") || fenced
		if all == nil || !inCode && (level > 0 || all[len(all)-1].level > 0 || !attached && (blanks != "" || listItem().MatchString(line))) {
			all = append(all, passage{level: level})
		}
		all[len(all)-1].text += blanks + line + "\n"
		blanks = ""
	}
	if closer := fences.Closer(); closer != "" {
		all[len(all)-1].text += closer + "\n"
	}
	return all
}

// rebase makes a line's imports work from another folder. An import of a file that is itself carried goes.
func rebase(m machine.Machine, from string, carried []harness.Belonging, line string) string {
	return importMention().ReplaceAllStringFunc(line, func(match string) string {
		before, name, _ := strings.Cut(match, "@")
		if match[0] == '`' {
			return match
		}
		path, alone := strings.ReplaceAll(name, `\ `, " "), strings.TrimSpace(line) == "@"+name
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
			path = filepath.Join(filepath.Dir(fsutil.Real(from)), path)
		}
		path = m.Abs(path)
		isCarried := slices.ContainsFunc(carried, func(b harness.Belonging) bool { return fsutil.Real(b.Path) == fsutil.Real(path) })
		switch exists := fsutil.Exists(path); {
		case isCarried && alone:
			return ""
		case isCarried, !exists && alone:
			return before + "`@" + name + "`"
		case !exists:
			return match
		}
		return before + "@" + strings.ReplaceAll(m.Tilde(path), " ", `\ `)
	})
}
