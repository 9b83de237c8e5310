package edit

import "strings"

// textLine is a line of Markdown.
type textLine struct {
	text       string // without trailing blanks
	start, end int    // end is past the line ending
	quoted     bool   // inside a closed code fence
}

func splitLines(text string, from int) []textLine {
	lines := make([]textLine, 0, strings.Count(text[from:], "\n")+1)
	for raw := range strings.Lines(text[from:]) {
		lines = append(lines, textLine{text: strings.TrimRight(raw, whitespace), start: from, end: from + len(raw)})
		from += len(raw)
	}
	return lines
}

// fence is a line that can open or close a code block.
type fence struct {
	column  int
	run     string // the backticks or tildes
	closing bool
}

func fenceOf(line string) (fence, bool) {
	rest := strings.TrimLeft(line, " ")
	indent := len(line) - len(rest)
	if bullet, after, found := strings.Cut(rest, " "); found && isBullet(bullet) {
		rest = after
	}
	column := len(line) - len(rest)
	if column > 3 || !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return fence{}, false
	}
	info := strings.TrimLeft(rest, rest[:1])
	if rest[0] == '`' && strings.Contains(info, "`") {
		return fence{}, false
	}
	return fence{column, rest[:len(rest)-len(info)], info == "" && column == indent}, true
}

func isBullet(word string) bool {
	return word == "-" || word == "*" || word == "+" ||
		len(word) == 2 && word[0] >= '0' && word[0] <= '9' && (word[1] == '.' || word[1] == ')')
}

// markQuoted marks the lines inside closed code fences, and returns the first fence that is never closed.
func markQuoted(lines []textLine) (unclosed fence) {
	closed := make([]bool, len(lines))
	longestBelow := map[byte]int{}
	for i := len(lines) - 1; i >= 0; i-- {
		if f, ok := fenceOf(lines[i].text); ok {
			closed[i] = longestBelow[f.run[0]] >= len(f.run)
			if f.closing {
				longestBelow[f.run[0]] = max(longestBelow[f.run[0]], len(f.run))
			}
		}
	}
	open := ""
	for i := range lines {
		lines[i].quoted = open != ""
		switch f, ok := fenceOf(lines[i].text); {
		case !ok:
		case open != "":
			if f.closing && strings.HasPrefix(f.run, open) {
				open = ""
			}
		case closed[i]:
			open = f.run
		case unclosed.run == "":
			unclosed = f
		}
	}
	return unclosed
}

// frontmatterEnd returns the offset after leading YAML frontmatter, or 0.
func frontmatterEnd(text string) int {
	end := 0
	for raw := range strings.Lines(text) {
		line := strings.TrimRight(trimEnding(raw), " \t")
		if _, isMarker := markerOf(strings.TrimRight(line, whitespace)); isMarker || end == 0 && line != "---" {
			return 0
		}
		if end > 0 && (line == "---" || line == "...") {
			return end + len(raw)
		}
		end += len(raw)
	}
	return 0
}
