package code

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// Edits lists the call's edits: an edit tool's, or those that a shell command spells out.
func Edits(call *hooks.Call) []hooks.FileEdit {
	if call.Action != hooks.Shell {
		return call.Edits
	}
	var edits []hooks.FileEdit
	for _, cmd := range shell.Of(call).Commands {
		edits = append(edits, EditsBy(cmd)...)
	}
	return edits
}

// EditsBy lists the edits that one command spells out, as `cat > a.py <<EOF` and `sed -i` do.
// Redirecting a program's output is no edit. An edit by a script, such as sed's, has no hunks.
func EditsBy(cmd *shell.Command) (edits []hooks.FileEdit) {
	if cmd.Remote {
		return nil
	}
	add := func(file shell.Word, edit hooks.FileEdit) {
		edit.Path = cmd.Path(file)
		if edit.Path != "" && !file.Glob && !IsDevice(edit.Path) {
			edits = append(edits, edit)
		}
	}
	files, appends := printedInto(cmd)
	for _, file := range files {
		text := shell.Printed([]*shell.Command{cmd}).Text
		// A line echoed into something other than source is a marker or a log, not an edit.
		isContent := IsSource(file.Text) || strings.Count(text, "\n") > 1 || cmd.In.Text != nil
		if isContent && text != shell.Unknown {
			add(file, hooks.FileEdit{Whole: !appends, Hunks: []hooks.Hunk{{New: text}}})
		}
	}
	for _, file := range editedInPlace(cmd) {
		add(file, hooks.FileEdit{})
	}
	return edits
}

// IsDevice reports whether a path is one such as /dev/null, where writing changes no file.
func IsDevice(path string) bool { return strings.HasPrefix(path, "/dev/") }

// printedInto lists the files into which a command copies the text that it is given.
func printedInto(cmd *shell.Command) (files []shell.Word, appends bool) {
	switch {
	case cmd.Is("tee"):
		flags := shell.ParseFlags(cmd.Args, "")
		return flags.Operands, flags.Has("-a --append")
	case cmd.Is("cat echo printf") && cmd.Out.Sink == shell.ToFile:
		appends = slices.ContainsFunc(cmd.Redirects, func(redirect shell.Redirect) bool {
			return redirect.Appends && redirect.File.Text == cmd.Out.File.Text
		})
		return []shell.Word{cmd.Out.File}, appends
	}
	return nil, false
}

func editedInPlace(cmd *shell.Command) []shell.Word {
	if !cmd.Is("sed perl") {
		return nil
	}
	const scriptOptions = "-e -f --expression --file"
	flags := shell.ParseFlags(cmd.Args, scriptOptions+" -M -I")
	if !flags.Has("-i --in-place") {
		return nil
	}
	// BSD's sed takes an empty suffix as a word of its own: -i ''.
	operands := slices.DeleteFunc(slices.Clone(flags.Operands), func(word shell.Word) bool { return word.Text == "" })
	if flags.Has(scriptOptions) || len(operands) == 0 {
		return operands
	}
	return operands[1:] // the first is the script
}
