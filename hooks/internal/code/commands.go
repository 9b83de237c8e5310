package code

import (
	"slices"
	"strings"

	"playbook/hooks/shell"
)

// The programs that change no file's content, by what they show of the files that they are given.
const (
	Viewers   = "cat head tail nl less more bat sed awk cut sort uniq tac od xxd strings jq yq diff column"
	Searchers = "grep egrep fgrep rg ag ack"
	// NonReaders show nothing of a file's content.
	NonReaders = "ls tree find fd stat file wc du df test [ echo printf cd pushd popd pwd which type " +
		"basename dirname realpath readlink md5sum sha1sum sha256sum shasum mkdir touch chmod chown " +
		"set export true false sleep date tr ps whoami uname printenv exit"
)

// Targets lists what a command is known to write, move or remove. A "." stands for files that it does not name.
func Targets(cmd *shell.Command) []shell.Word {
	targets := editedInPlace(cmd)
	for _, redirect := range cmd.Redirects {
		if redirect.Writes && !IsDevice(redirect.File.Text) {
			targets = append(targets, redirect.File)
		}
	}
	flags := shell.ParseFlags(cmd.Args, "")
	switch {
	case cmd.Is("tee rm rmdir unlink mv touch mkdir"):
		return append(targets, flags.Operands...)
	case cmd.Is("cp ln install rsync truncate chmod"):
		last := max(0, len(flags.Operands)-1)
		return append(targets, flags.From(last)...)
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
		return gitWrites(cmd)
	case cmd.Is("gofmt goimports gofumpt shfmt prettier"):
		return flags.Has("-w --write")
	case cmd.Is("ruff go cargo terraform deno npm pnpm yarn bun make") && shell.Among(flags.Operand(0), "fmt format"):
		return true
	case cmd.Is("find"):
		return cmd.Find().Deletes
	case cmd.Is("patch apply_patch ed black isort rustfmt"):
		return true
	}
	return flags.Has("--fix --write") || WritesFiles(InlineProgram(cmd))
}

func gitWrites(cmd *shell.Command) bool {
	const writers = "add am apply checkout cherry-pick clean commit merge mv pull rebase reset restore revert rm " +
		"stash switch"
	_, subcommand, args := cmd.Git()
	flags := shell.ParseFlags(args, "")
	onlyShows := flags.Has("--stat --numstat") || shell.Among(flags.Operand(0), "list show")
	return shell.Among(subcommand, writers) && !onlyShows
}

// IsInterpreter reports whether a command runs a program in a scripting language.
func IsInterpreter(cmd *shell.Command) bool {
	withoutVersion := strings.TrimRight(cmd.Program, "0123456789.")
	return shell.Among(withoutVersion, "python pypy node tsx ts-node ruby perl php lua Rscript julia elixir")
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
	opensToWrite := strings.Contains(program, "open(") &&
		ContainsAny(program, `'w'`, `"w"`, `'a'`, `"a"`, `'wb'`, `"wb"`, `'r+'`, `"r+"`)
	return opensToWrite || ContainsAny(program, "write_text", "write_bytes", "writeFile", "appendFile", "File.write",
		"file_put_contents", "inplace=True", "shutil.", "os.remove", "os.rename", ".unlink")
}

// IsInert reports whether a command is known to write no new code. Moving between commits, as git or gh do, is inert.
func IsInert(cmd *shell.Command) bool {
	for _, redirect := range cmd.Redirects {
		mayBeSource := IsSource(redirect.File.Text) || !redirect.File.Known()
		if redirect.Writes && mayBeSource {
			return false
		}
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
	return cmd.Program == "" || cmd.Is("gh glab "+Viewers+" "+Searchers+" "+NonReaders)
}
