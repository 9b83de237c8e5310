package markdown

import "strings"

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
	line = expandTabs(strings.TrimRight(line, " \t\r\n"))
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
