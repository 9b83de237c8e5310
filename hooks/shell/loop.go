package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// loop walks a for loop once for each item. When the budget runs low, the remaining items share one last pass.
func (w *walker) loop(node *syntax.ForClause, f frame) {
	iteration, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		w.stmts(node.Do, f)
		return
	}
	items := w.fields(iteration.Items, f)
	if !iteration.InPos.IsValid() {
		items = f.params
	}
	for len(items) > 1 && !w.isLow() {
		f.set(iteration.Name.Value, items[0])
		w.stmts(node.Do, f)
		items = items[1:]
	}
	last := join(items, "")
	if len(items) != 1 {
		last.Text = Unknown
	}
	f.set(iteration.Name.Value, last)
	w.stmts(node.Do, f)
}

// while walks a loop once, or once for each line where it reads a text that is known.
func (w *walker) while(node *syntax.WhileClause, f frame) {
	const maxLines = 32
	input := (&Command{In: f.in}).Stdin()
	lines := strings.SplitN(strings.TrimSpace(input.Text), "\n", maxLines)
	for _, line := range lines {
		if len(lines) > 1 {
			text := input.With(line)
			f.in = Input{Text: &text}
		}
		w.stmts(node.Cond, f)
		w.stmts(node.Do, f)
		if w.isLow() {
			return
		}
	}
}

// read makes the named variables stand for the command's input, as if it were a captured cat.
func (w *walker) read(cmd *Command, f frame) {
	cmd.Out = Output{Sink: Captured}
	names := ParseFlags(cmd.Args, "-d -n -N -p -t -u").Operands
	if cmd.Program != "read" {
		names = ParseFlags(cmd.Args, "-d -n -u").Operands
	}
	splitsAtEquals := slices.ContainsFunc(cmd.Env, func(a Assignment) bool {
		return a.Name == "IFS" && a.Value.Text == "="
	})
	input := cmd.Stdin()
	for i, name := range names {
		value := Word{Text: Unknown, From: []*Command{cmd}}
		switch {
		case i == 0 && splitsAtEquals && len(names) > 1:
			value.From = nil
		case len(names) == 1 && input.Known() && cmd.Program == "read":
			value.Text, _, _ = strings.Cut(input.Text, "\n")
			if cmd.HasArgs("-a") {
				f.set(name.Text, w.split([]Word{value})...)
				return
			}
		}
		f.set(name.Text, value)
	}
}
