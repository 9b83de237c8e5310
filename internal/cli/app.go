package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"playbook/internal/machine"
)

// app is what every command is given: the machine and the streams.
type app struct {
	release  string
	machine  machine.Machine
	in       io.Reader
	out      io.Writer
	messages io.Writer
	json     bool
	writing  bool // a run that changes files is under way, so an error says that it has not
}

// report prints result as JSON under --json, and otherwise lets text print it.
func (a *app) report(result any, text func(w io.Writer)) error {
	w := bufio.NewWriter(a.out)
	if a.json {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(result); err != nil {
			return err
		}
	} else {
		text(w)
	}
	return w.Flush()
}

// aside is the app for printing among the messages, which have colour only if they go to a terminal.
func (a *app) aside() *app {
	other := *a
	other.out = a.messages
	return &other
}

func (a *app) interactive() bool { return isTerminal(a.in) && isTerminal(a.messages) }

// confirm puts a yes-or-no question. Without a terminal the answer is no.
func (a *app) confirm(question string) bool {
	if !a.interactive() {
		return false
	}
	fmt.Fprintf(a.messages, "%s [y/N] ", question)
	answer, err := bufio.NewReader(a.in).ReadString('\n')
	if err != nil {
		fmt.Fprintln(a.messages)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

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

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printable keeps a repo's text from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
