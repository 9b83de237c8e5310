package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"playbook/internal/machine"
	"playbook/internal/source"
)

// longRun is the number of like things, such as links in one folder, from which a list is cut short.
const longRun = 4

// colour is an ANSI code.
type colour string

const (
	bold   colour = "1"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

func (a *app) paint(c colour, text string) string {
	if a.machine.Getenv("NO_COLOR") != "" || !isTerminal(a.out) {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// printable keeps a repo's text from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// oneLine is printable for text that must not start a line of its own.
func oneLine(text string) string { return strings.ReplaceAll(printable(text), "\n", " ⏎ ") }

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// newTable lines up tab-separated columns, once it is flushed.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// printRow prints one row of a table, and makes its cells printable.
func printRow(w io.Writer, cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = printable(fmt.Sprint(cell))
	}
	fmt.Fprintln(w, strings.Join(texts, "\t"))
}

// printSection prints nothing if there are no lines.
func (a *app) printSection(w io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n  %s\n", a.paint(bold, title), strings.Join(lines, "\n  "))
	}
}

// printDiff colours one file's unified diff.
func (a *app) printDiff(w io.Writer, diff string) {
	const headerLines = 2
	number := 0
	for line := range strings.Lines(printable(diff)) {
		line = strings.TrimSuffix(line, "\n")
		number++
		switch {
		case number <= headerLines:
			line = a.paint(bold, line)
		case strings.HasPrefix(line, "@@"):
			line = a.paint(cyan, line)
		case strings.HasPrefix(line, "+"):
			line = a.paint(green, line)
		case strings.HasPrefix(line, "-"):
			line = a.paint(red, line)
		}
		fmt.Fprintln(w, line)
	}
}

// titleOf is how output names an owner: a harness, or with "" playbook itself.
func (a *app) titleOf(owner string) string {
	for _, adapter := range a.adapters {
		if adapter.Name == owner {
			return adapter.Title
		}
	}
	return cmp.Or(oneLine(owner), "playbook")
}

// describeInstall words an install as "profile work from the starter".
func describeInstall(m machine.Machine, profile string, from source.Spec, commit string) string {
	text := "the rules"
	if profile != "" {
		text = "profile " + profile
	}
	switch from.Kind {
	case source.Starter:
		text += " from the starter"
	case source.Git:
		text += fmt.Sprintf(" from %s (%.7s)", m.Tilde(from.String()), commit)
	default:
		text += " from " + m.Tilde(from.Location)
	}
	return oneLine(text)
}
