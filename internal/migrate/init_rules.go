package migrate

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/lazy"
	"playbook/internal/machine"
	"playbook/internal/markdown"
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
	listItem  = lazy.Pattern(`^(?:[-*+]|\d+[.)]) `)
	boldLabel = lazy.Pattern(`^\s*(?:\*\*[^*\n]+\*\*:?|__[^_\n]+__:?)\s*$`)
	underline = lazy.Pattern(`^\s*[^\n]+\n(?:(=+)|--+) *\n$`)
	// fileTitle matches a title that names its file or its reader, and no subject.
	fileTitle = lazy.Pattern(`(?i)^(?:\b(?:claude|codex|agents?|override|md|code|cli|ai|my|global|personal|user|` +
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
	case boldLabel().MatchString(p.text):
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
	earlier map[placed]bool // what the earlier files say
	own     map[placed]bool // what this one says
	open    []heading       // outermost first
	gap     bool            // a blank line went with something that was left out
	out     strings.Builder
}

// joinRules joins the files. People keep near copies for each harness, so what they share is written once.
func joinRules(m machine.Machine, files []harness.UserItem) string {
	var joined []string
	earlier := map[placed]bool{}
	for _, file := range files {
		j := &ruleJoiner{earlier: earlier, own: map[placed]bool{}}
		rebase := func(line string) string { return rebaseImports(m, file.Path, files, line) }
		for _, p := range passages(file.Text, rebase) {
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
	isNew := j.record(listItem().ReplaceAllString(p.words(), ""))
	if isNew {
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
		if !j.open[len(j.open)-1].used {
			isNew := j.record("")
			if isNew {
				j.writeHeadings()
			}
		}
		j.open = j.open[:len(j.open)-1]
	}
}

// record notes that the file has words under the open headings, and reports whether no earlier file has them there.
func (j *ruleJoiner) record(words string) (isNew bool) {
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
	blank := "" // a line end, if there were blank lines since the last text
	for line := range strings.SplitSeq(text, "\n") {
		wasInCode := fences.Closer() != ""
		fenced := fences.Next(line)
		if !fenced {
			line = respell(line)
			if strings.TrimSpace(line) == "" {
				blank = "\n"
				continue
			}
		}
		level := headingLevel(line)
		// What is indented, and a code block, belong to the text that leads into them.
		attached := fenced || strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		startsParagraph := !attached && (blank != "" || listItem().MatchString(line))
		followsText := len(all) > 0 && all[len(all)-1].level == 0
		continues := followsText && level == 0 && !startsParagraph
		if !wasInCode && !continues {
			all = append(all, passage{level: level})
		}
		all[len(all)-1].text += blank + line + "\n"
		blank = ""
	}
	if closer := fences.Closer(); closer != "" {
		all[len(all)-1].text += closer + "\n"
	}
	return all
}

// headingLevel counts the # marks of a heading. It is 0 for any other line.
func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if !strings.HasPrefix(rest, " ") {
		return 0
	}
	return len(line) - len(rest)
}

// rebaseImports makes the imports in a line of the file from work in the repo, where all of joined is one text.
func rebaseImports(m machine.Machine, from string, joined []harness.UserItem, line string) string {
	for _, found := range slices.Backward(markdown.ImportsIn(line)) {
		// Punctuation after a path belongs to the sentence.
		whole := line[found.Start:found.End]
		written := strings.TrimRightFunc(whole, cannotEndPath)
		if written == "" {
			continue
		}
		found.Name = strings.TrimRightFunc(found.Name, cannotEndPath)
		alone := found.Alone && written == whole

		path := filepath.Clean(found.Path(from, m.Home))
		exists := fsutil.Exists(path)
		isJoined := slices.ContainsFunc(joined, func(b harness.UserItem) bool {
			return fsutil.SamePlace(b.Path, path)
		})
		respelled := written
		switch {
		case isJoined && alone:
			return ""
		case isJoined, !exists && alone:
			respelled = "`" + written + "`" // In a code span it imports nothing.
		case exists:
			respelled = markdown.SpellImport(m.Tilde(path))
		}
		line = line[:found.Start] + respelled + line[found.Start+len(written):]
	}
	return line
}

func cannotEndPath(r rune) bool {
	isWord := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	return !isWord && r != '_' && r != '/'
}
