package process

import (
	"regexp"
	"strings"

	"playbook/internal/credential"
)

// FirstLines returns the start of a program's output, fit to show to an agent.
func FirstLines(output string, n int) string {
	lines := printable(output[:min(len(output), maxShownBytes)])
	if len(lines) > n {
		lines = append(lines[:n], "(the rest is cut)")
	}
	return strings.Join(lines, "\n")
}

// LastLines is FirstLines for the end of the output.
func LastLines(output string, n int) string {
	lines := printable(output)
	if len(lines) > n {
		lines = append([]string{"(the start is cut)"}, lines[len(lines)-n:]...)
	}
	return strings.Join(lines, "\n")
}

// printable drops colours, blank lines and credentials, and shortens long lines.
func printable(output string) (lines []string) {
	const maxLine = 180
	for line := range strings.Lines(credential.Mask(Uncoloured(output))) {
		line = strings.TrimRight(line, " \t\r\n")
		if len(line) > maxLine {
			line = line[:maxLine] + "…"
		}
		if line != "" {
			lines = append(lines, strings.ToValidUTF8(line, ""))
		}
	}
	return lines
}

// Uncoloured drops a terminal's control sequences.
func Uncoloured(output string) string {
	return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`).ReplaceAllString(output, "")
}
