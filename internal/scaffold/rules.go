package scaffold

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"playbook/internal/disk"
	"playbook/internal/harness"
	"playbook/internal/machine"
	"playbook/internal/markdown"
)

var (
	// importMention matches a code span, which is skipped, or an @path.
	importMention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]*`|(?:^|\\s)@(?:\\\\ |\\S)*[\\w/]") })
	listItem      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[-*+]|\d+[.)]) `) })
)

// passage is a heading, a paragraph, a list item or a code block, with the blank lines above it.
type passage struct {
	text  string
	level int // of a heading
}

// joinRules joins the files. People keep near copies for each harness, so what an earlier file has under the same heading is left out.
func joinRules(m machine.Machine, files []harness.Belonging) string {
	var joined []string
	earlier := map[[2]string]bool{}
	for _, file := range files {
		var out strings.Builder
		var pending []passage // headings that nothing new has followed yet
		own, section, dropped, gap := map[[2]string]bool{}, "", false, false
		for _, p := range passages(file.Text, func(line string) string { return rebase(m, file.Path, files, line) }) {
			words := strings.Join(strings.Fields(p.text), " ")
			if p.level > 1 {
				section = strings.TrimLeft(words, "# ")
			} else if p.level == 1 {
				section = "" // A title only names its file.
			}
			key := [2]string{section, listItem().ReplaceAllString(words, "")}
			switch own[key] = true; {
			case p.level > 0:
				pending = append(slices.DeleteFunc(pending, func(above passage) bool { return dropped && above.level >= p.level }), p)
			case earlier[key]:
				dropped, gap = true, gap || strings.HasPrefix(p.text, "\n")
			default:
				for _, heading := range pending {
					out.WriteString(heading.text)
				}
				if gap && !strings.HasPrefix(p.text, "\n") {
					out.WriteString("\n")
				}
				out.WriteString(p.text)
				pending, dropped, gap = nil, false, false
			}
		}
		for _, heading := range pending {
			if key := [2]string{strings.TrimLeft(strings.Join(strings.Fields(heading.text), " "), "# "), "#"}; !dropped && !earlier[key] {
				own[key] = true
				out.WriteString(heading.text)
			}
		}
		if text := strings.Trim(out.String(), "\n"); text != "" {
			joined = append(joined, text+"\n")
		}
		maps.Copy(earlier, own)
	}
	return strings.Join(joined, "\n")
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
			path = filepath.Join(filepath.Dir(disk.Real(from)), path)
		}
		path = m.Abs(path)
		isCarried := slices.ContainsFunc(carried, func(b harness.Belonging) bool { return disk.Real(b.Path) == disk.Real(path) })
		switch exists := disk.Exists(path); {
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
