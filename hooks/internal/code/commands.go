package code

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// Edits lists the call's edits: an edit tool's, or those that a shell command spells out, as `cat > a.py <<EOF` and `sed -i` do.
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

// EditsBy lists the edits that one command spells out. Redirecting a program's output is no edit.
func EditsBy(cmd *shell.Command) (edits []hooks.FileEdit) {
	add := func(file shell.Word, edit hooks.FileEdit) {
		if edit.Path = cmd.Path(file); edit.Path != "" && !file.Glob && !cmd.Remote && !strings.HasPrefix(edit.Path, "/dev/") {
			edits = append(edits, edit)
		}
	}
	write := func(file shell.Word, appends bool) {
		text := shell.Printed([]*shell.Command{cmd}).Text
		// A line echoed into something other than source is a marker or a log, not an edit.
		if text != shell.Unknown && (IsSource(file.Text) || strings.Count(text, "\n") > 1 || cmd.In.Text != nil) {
			add(file, hooks.FileEdit{Whole: !appends, Hunks: []hooks.Hunk{{New: text}}})
		}
	}
	switch {
	case cmd.Is("tee"):
		flags := shell.ParseFlags(cmd.Args, "")
		for _, file := range flags.Operands {
			write(file, flags.Has("-a --append"))
		}
	case cmd.Is("cat echo printf") && cmd.Out.Sink == shell.ToFile:
		write(cmd.Out.File, slices.ContainsFunc(cmd.Redirects, func(r shell.Redirect) bool { return r.Appends && r.File.Text == cmd.Out.File.Text }))
	}
	for _, file := range editedInPlace(cmd) {
		add(file, hooks.FileEdit{})
	}
	return edits
}

func editedInPlace(cmd *shell.Command) []shell.Word {
	if !cmd.Is("sed perl") {
		return nil
	}
	const scripts = "-e -f --expression --file"
	flags := shell.ParseFlags(cmd.Args, scripts+" -M -I")
	if !flags.Has("-i --in-place") {
		return nil
	}
	files := slices.DeleteFunc(slices.Clone(flags.Operands), func(w shell.Word) bool { return w.Text == "" }) // BSD's -i ''
	if flags.Has(scripts) {
		return files
	}
	return files[min(1, len(files)):]
}

// Targets lists what a command is known to write, move or remove. A "." stands for files that it does not name.
func Targets(cmd *shell.Command) []shell.Word {
	targets := editedInPlace(cmd)
	for _, redirect := range cmd.Redirects {
		if redirect.Writes && !strings.HasPrefix(redirect.File.Text, "/dev/") {
			targets = append(targets, redirect.File)
		}
	}
	switch flags := shell.ParseFlags(cmd.Args, ""); {
	case cmd.Is("tee rm rmdir unlink mv touch mkdir"):
		return append(targets, flags.Operands...)
	case cmd.Is("cp ln install rsync truncate chmod"):
		return append(targets, flags.From(max(0, len(flags.Operands)-1))...)
	case rewritesUnnamedFiles(cmd, flags):
		return append(targets, shell.Word{Text: "."})
	}
	return targets
}

func rewritesUnnamedFiles(cmd *shell.Command, flags shell.Flags) bool {
	switch {
	case flags.Has("--check --diff --dry-run --help --version"):
		return false
	case cmd.Is("git"):
		_, name, args := cmd.Git()
		return shell.Among(name, "add am apply checkout cherry-pick clean commit merge mv pull rebase reset restore revert rm stash switch") &&
			!shell.ParseFlags(args, "").Has("--stat --numstat") && !shell.Among(shell.ParseFlags(args, "").Operand(0), "list show")
	case cmd.Is("gofmt goimports gofumpt shfmt prettier"):
		return flags.Has("-w --write")
	case cmd.Is("ruff go cargo terraform deno npm pnpm yarn bun make") && shell.Among(flags.Operand(0), "fmt format"):
		return true
	case cmd.Is("find"):
		return cmd.Find().Deletes
	}
	return cmd.Is("patch apply_patch ed black isort rustfmt") || flags.Has("--fix --write") || WritesFiles(InlineProgram(cmd))
}

// IsInterpreter reports whether a command runs a program in a scripting language.
func IsInterpreter(cmd *shell.Command) bool {
	return shell.Among(strings.TrimRight(cmd.Program, "0123456789."), "python pypy node tsx ts-node ruby perl php lua Rscript julia elixir")
}

// InlineProgram returns the code that an interpreter gets on its command line or in a heredoc.
func InlineProgram(cmd *shell.Command) string {
	if cmd.Language() == "" || cmd.Runs == nil || cmd.Runs.Text == shell.Unknown {
		return ""
	}
	return cmd.Runs.Text
}

// WritesFiles looks in a short program for the usual ways to write a file.
func WritesFiles(program string) bool {
	const calls = `write_text write_bytes writeFile appendFile File.write file_put_contents inplace=True shutil. os.remove os.rename .unlink`
	for call := range strings.FieldsSeq(calls) {
		if strings.Contains(program, call) {
			return true
		}
	}
	return strings.Contains(program, "open(") && slices.ContainsFunc([]string{`'w'`, `"w"`, `'a'`, `"a"`, `'wb'`, `"wb"`, `'r+'`, `"r+"`},
		func(mode string) bool { return strings.Contains(program, mode) })
}

// IsInert reports whether a command is known to author no code. Moves between commits, as by git or gh, author none.
func IsInert(cmd *shell.Command) bool {
	if slices.ContainsFunc(cmd.Redirects, func(r shell.Redirect) bool { return r.Writes && (IsSource(r.File.Text) || !r.File.Known()) }) {
		return false
	}
	switch {
	case cmd.Is("git"):
		_, name, _ := cmd.Git()
		return !shell.Among(name, "apply am cherry-pick revert mv rm")
	case cmd.Is("sed find"):
		return len(Targets(cmd)) == 0
	case cmd.Is("tee"):
		return !slices.ContainsFunc(cmd.Args, func(file shell.Word) bool { return IsSource(file.Text) })
	case cmd.Runs != nil && cmd.Language() == "": // the commands that it runs are listed after it
		return cmd.Runs.Known()
	}
	return cmd.Program == "" || cmd.Is("gh glab") || cmd.Is(Viewers) || cmd.Is(Searchers) || cmd.Is(Blind)
}

// The programs that change no file's content, by what they show of the files that they are given.
const (
	Viewers   = "cat head tail nl less more bat sed awk cut sort uniq tac od xxd strings jq yq diff column"
	Searchers = "grep egrep fgrep rg ag ack"
	Blind     = "ls tree find fd stat file wc du df test [ echo printf cd pushd popd pwd which type basename dirname realpath readlink " +
		"md5sum sha1sum sha256sum shasum mkdir touch chmod chown set export true false sleep date tr ps whoami uname printenv exit"
)
