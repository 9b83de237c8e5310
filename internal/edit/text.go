package edit

import "strings"

const whitespace = " \t\r\n"

// lineEnding is that of the first line.
func lineEnding(text string) string {
	if at := strings.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// trimEnding removes the line ending that text ends with.
func trimEnding(text string) string {
	line, found := strings.CutSuffix(text, "\n")
	if found {
		line = strings.TrimSuffix(line, "\r")
	}
	return line
}

// trimEmptyLine removes the line ending that text starts with.
func trimEmptyLine(text string) string {
	if rest, found := strings.CutPrefix(text, "\r\n"); found {
		return rest
	}
	return strings.TrimPrefix(text, "\n")
}

func isBlank(text string) bool { return strings.TrimLeft(text, whitespace) == "" }

func hasBreak(text string) bool { return strings.Contains(text, "\n") }

// lastLine is the text after the last line break.
func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
