package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// commandOf names the program that words start, by the usual name for its job.
func commandOf(words []Word) *Command {
	first := words[0]
	cmd := &Command{Program: programName(first.Text), Args: words[1:]}
	if !first.implied {
		cmd.Name = first.Text
	}
	switch subcommand, dashed := strings.CutPrefix(cmd.Program, "git-"); {
	case first.Text == Unknown && len(first.From) > 0 && !first.Pipe:
		cmd.Runs = &first
	case first.Text == Unknown && len(first.Vars) == 1:
		// $GIT, $SUDO and $PYTHON_BIN hold what their names say.
		name, _, _ := strings.Cut(strings.ToLower(first.Vars[0]), "_")
		if Among(name, "git gh rm sudo shell bash python node curl docker kubectl") {
			cmd.Program = programName(name)
		}
	case cmd.Is("at batch"): // they run their input later
		return &Command{Program: "sh", Name: cmd.Name}
	case dashed && Among(subcommand, "push reset clean checkout restore stash branch"):
		return &Command{Program: "git", Name: cmd.Name, Args: append(Words(subcommand), cmd.Args...)}
	case cmd.Is("Get-ChildItem gci dir") && len(cmd.Args) == 1 && strings.EqualFold(cmd.Args[0].Text, "env:"):
		return &Command{Program: "env", Name: cmd.Name}
	}
	return cmd
}

// synonyms lists the programs that do the job of a better known one.
var synonyms = []struct{ usual, others string }{
	{"cat", "Get-Content"},
	{"curl", "irm iwr Invoke-RestMethod Invoke-WebRequest"},
	{"dd", "dcfldd dc3dd"},
	{"diff", "wdiff icdiff difft"},
	{"dotenv", "dotenv-cli"},
	{"git", "hub"},
	{"rimraf", "del-cli trash-cli premove"},
	{"rm", "Remove-Item"},
	{"sh", "shell iex Invoke-Expression"},
}

func programName(path string) string {
	name := strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:], ".exe")
	name, _, _ = strings.Cut(name, "@") // rimraf@5
	if Among(name, "grm gfind gsed gawk ggrep gcat gdd gchmod gchown gtimeout gxargs gtar ghead gtail genv") {
		return name[1:] // GNU's programs, as macOS and the BSDs name them
	}
	for _, synonym := range synonyms {
		if Among(name, synonym.others) {
			return synonym.usual
		}
	}
	return name
}

// defineAliases defines each NAME=code as a function that passes its arguments on.
func (w *walker) defineAliases(cmd *Command) {
	for _, arg := range cmd.Args {
		name, code, _ := strings.Cut(arg.Text, "=")
		if stmts, err := w.parse(code+` "$@"`, syntax.LangBash); err == nil && code != "" {
			w.functions[name] = &function{body: &syntax.Stmt{Cmd: &syntax.Block{Stmts: stmts}}}
		}
	}
}

// Downloads lists the programs that fetch a URL.
const Downloads = "curl wget fetch http https xh aria2c"
