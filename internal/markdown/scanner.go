// Package markdown reads as much of Markdown as playbook needs: frontmatter, and what is prose and what is code.
//
// Frontmatter is the YAML header between two lines of dashes at the top of a file. A fence is a run of three or more
// backticks or tildes that opens or closes a block of code. A span is code between backticks within a paragraph.
// A container is a block quote or a list item.
//
// Fences are read in three ways, which agree on what a fence looks like and differ in where one counts:
//
//   - Scanner reads them as CommonMark does, and so as a harness does.
//   - Fences reads them as their author means them.
//   - InClosedFences reads them as playbook did when it wrote its blocks into users' files.
package markdown

import "strings"

// Kind is the sort of block that a line is in.
type Kind int

// A harness looks for imports only in Prose.
const (
	Blank Kind = iota
	Prose
	Fenced // the lines that open and close the fence too
	Indented
	HTML
	Comment
)

// maxDepth bounds the open quotes and list items, and so the work for a line. What lies deeper counts as prose.
const maxDepth = 32

// quote stands in Scanner.containers for a block quote.
const quote = 0

// Scanner follows the block structure of CommonMark, which is how a harness reads a rules file.
type Scanner struct {
	containers []int  // the open quotes and list items, outermost first; an item is the width of its marker
	fence      string // the backticks or tildes that opened it
	html       bool   // an HTML block is open
	htmlEnd    string // what ends the HTML block; without it, a blank line does
	paragraph  bool   // a paragraph is open
	continues  bool
}

// Continues reports whether the last line went on with a paragraph.
func (s *Scanner) Continues() bool { return s.continues }

// Closer is the line that would close the open code fence, or "".
func (s *Scanner) Closer() string {
	if s.fence == "" {
		return ""
	}
	var prefix strings.Builder
	for _, width := range s.containers {
		if width == quote {
			prefix.WriteString("> ")
		} else {
			prefix.WriteString(strings.Repeat(" ", width))
		}
	}
	return prefix.String() + s.fence
}

// Next takes the next line.
func (s *Scanner) Next(line string) Kind {
	rest, matched := s.enter(normalize(line))
	s.continues = false
	inside := matched == len(s.containers)
	switch {
	case inside && s.fence != "":
		if indentOf(rest) < codeIndent && closes(rest, s.fence) {
			s.fence = ""
		}
		return Fenced
	case inside && s.html:
		return s.inHTML(rest)
	}
	s.fence = ""
	s.html = false
	rest, opened := openContainers(rest, maxDepth-matched, s.paragraph && inside)
	// A paragraph goes on even where its line lacks the marks of its containers.
	if s.paragraph && opened == nil && !interrupts(rest) {
		s.continues = true
		return Prose
	}
	s.containers = append(s.containers[:matched], opened...)
	return s.startBlock(rest)
}

// enter takes the marks of the open containers off a line, and counts those that go on.
func (s *Scanner) enter(line string) (rest string, matched int) {
	for _, width := range s.containers {
		content, goesOn := cutContainer(line, width)
		if !goesOn {
			break
		}
		line = content
		matched++
	}
	return line, matched
}

// cutContainer takes one container's mark or indentation off a line. An empty line ends a quote, but not an item.
func cutContainer(line string, width int) (content string, goesOn bool) {
	if width == quote {
		return cutQuote(line)
	}
	if indentOf(line) < width {
		return line, line == ""
	}
	return line[width:], true
}

func (s *Scanner) startBlock(line string) Kind {
	s.paragraph = false
	text := strings.TrimLeft(line, " ")
	switch {
	case line == "":
		return Blank
	case indentOf(line) >= codeIndent:
		return Indented
	case opener(text) != "":
		s.fence = opener(text)
		return Fenced
	}
	if end, isHTML := htmlStart(text, false); isHTML {
		s.html = true
		s.htmlEnd = end
		return s.inHTML(text)
	}
	s.paragraph = !isHeading(text) && !isRule(text)
	return Prose
}

// openContainers takes the marks of new quotes and list items off a line.
func openContainers(line string, most int, inParagraph bool) (rest string, opened []int) {
	for len(opened) < most && indentOf(line) < codeIndent && !isRule(line) {
		if inQuote, quoted := cutQuote(line); quoted {
			line = inQuote
			opened = append(opened, quote)
			continue
		}
		width := itemWidth(line)
		breaksIn := inParagraph && opened == nil
		if width == 0 || breaksIn && !startsList(line, width) {
			break
		}
		line = line[min(width, len(line)):]
		opened = append(opened, width)
	}
	return line, opened
}

// startsList reports whether a list item may break into a paragraph.
func startsList(line string, width int) bool {
	marker := strings.TrimSpace(line[:min(width, len(line))])
	isBulletOrFirst := len(marker) == 1 || marker == "1." || marker == "1)"
	return isBulletOrFirst && width < len(line)
}

// interrupts reports whether a line ends the paragraph above it.
func interrupts(line string) bool {
	if indentOf(line) >= codeIndent {
		return false
	}
	text := strings.TrimLeft(line, " ")
	_, isHTML := htmlStart(text, true)
	if isHTML || isHeading(text) || isRule(text) {
		return true
	}
	return strings.Trim(text, "=") == "" || opener(text) != ""
}

// Title is a text's first heading, or without one its first line.
func Title(text string) string {
	var scanner Scanner
	for line := range strings.Lines(text) {
		if scanner.Next(line) == Prose && isHeading(strings.TrimSpace(line)) {
			return strings.TrimSpace(line)
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return first
}
