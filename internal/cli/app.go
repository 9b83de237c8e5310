package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"playbook/internal/apply"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// app is what every command is given: the machine, the adapters and the streams.
type app struct {
	release  string
	machine  machine.Machine
	adapters []harness.Adapter
	in       io.Reader
	out      io.Writer // for the result
	messages io.Writer // for questions, progress and errors
	json     bool
	writing  bool // a run that changes files is under way, so an error says that it has not
}

// report prints result as JSON under --json, and otherwise lets text print it.
func (a *app) report(result any, text func(w io.Writer)) error {
	if a.json {
		return a.printJSON(result)
	}
	w := bufio.NewWriter(a.out)
	text(w)
	return w.Flush()
}

func (a *app) printJSON(result any) error {
	encoder := json.NewEncoder(a.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

func (a *app) reportError(err error) {
	failure := *fault.From(err)
	failure.File = a.machine.Tilde(failure.File)
	fmt.Fprintln(a.messages, "playbook:", printable(failure.Error()))
	if _, partial := errors.AsType[*apply.PartialError](err); a.writing && !partial {
		failure.Hint = strings.TrimSpace(failure.Hint + " Nothing was changed.")
	}
	if failure.Hint != "" {
		fmt.Fprintln(a.messages, "hint:", printable(failure.Hint))
	}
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

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
