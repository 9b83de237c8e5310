package markdown

import (
	"slices"
	"strings"
)

// opener is the run of backticks or tildes with which a text opens a code fence, or "".
func opener(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

// closes reports whether a line closes the fence, whatever its indentation.
func closes(line, fence string) bool {
	text := strings.TrimSpace(line)
	return strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == ""
}

// Fences follows code fences as their author means them. Unlike Scanner, it takes a fence that is indented too far or
// that follows an HTML tag, as in prompts that put examples between tags.
type Fences struct {
	fence      string
	column     int  // at which the fence starts, if its line also starts a list item
	quoted     bool // it is in a block quote
	afterBlank bool
}

// Closer is the line that would close the open fence, or "".
func (f *Fences) Closer() string {
	if f.fence == "" || f.quoted {
		return ""
	}
	return strings.Repeat(" ", f.column) + f.fence
}

// Next takes the next line, and reports whether it is in a fence or is one of its ends.
func (f *Fences) Next(line string) (code bool) {
	line = normalize(line)
	if f.fence != "" && f.leavesContainer(line) {
		f.fence = ""
	}
	f.afterBlank = line == ""
	if f.fence != "" {
		if f.quoted {
			line = strings.TrimLeft(line, "> ")
		}
		if closes(line, f.fence) {
			f.fence = ""
		}
		return true
	}
	content, opened := openContainers(strings.TrimLeft(line, " "), maxDepth, false)
	content = strings.TrimLeft(content, " ")
	f.fence = opener(content)
	f.quoted = strings.Contains(line[:len(line)-len(content)], ">")
	f.column = 0
	if opened != nil {
		f.column = len(line) - len(content)
	}
	return f.fence != ""
}

// leavesContainer reports whether a line ends the quote or the list item that the fence is in.
func (f *Fences) leavesContainer(line string) bool {
	if f.quoted {
		return !strings.HasPrefix(strings.TrimLeft(line, " "), ">")
	}
	if line == "" || indentOf(line) >= f.column || closes(line, f.fence) {
		return false
	}
	return f.afterBlank || itemWidth(line) > 0
}

// InClosedFences reports for each line whether it follows a fence that is closed on that line or further down.
// A fence that is never closed hides nothing; closer is the line that would close the first such fence, or "".
//
// This decides which of playbook's marker lines count in a user's file, and so how blocks that are already written
// are found. Its reading must not change.
func InClosedFences(lines []string) (inside []bool, closer string) {
	willClose := make([]bool, len(lines))
	longestBelow := map[byte]int{} // of the lines that can close a fence, by their character
	for i, line := range slices.Backward(lines) {
		fence, _ := fenceNearMargin(line)
		if fence == "" {
			continue
		}
		longest := longestBelow[fence[0]]
		willClose[i] = longest >= len(fence)
		if standsAlone(line, fence) {
			longestBelow[fence[0]] = max(longest, len(fence))
		}
	}

	inside = make([]bool, len(lines))
	open := ""
	for i, line := range lines {
		inside[i] = open != ""
		fence, column := fenceNearMargin(line)
		if fence == "" {
			continue
		}
		switch {
		case open != "":
			if standsAlone(line, fence) && closes(line, open) {
				open = ""
			}
		case willClose[i]:
			open = fence
		case closer == "":
			closer = strings.Repeat(" ", column) + fence
		}
	}
	return inside, closer
}

// fenceNearMargin is the fence that starts in a line's first four columns, perhaps after a list marker, or "".
func fenceNearMargin(line string) (fence string, column int) {
	text := strings.TrimLeft(line, " ")
	if marker, rest, found := strings.Cut(text, " "); found && itemWidth(marker) > 0 {
		text = rest
	}
	column = len(line) - len(text)
	if column >= codeIndent {
		return "", 0
	}
	return opener(text), column
}

func standsAlone(line, fence string) bool { return strings.Trim(line, blanks) == fence }
