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
	switch sub, dashed := strings.CutPrefix(cmd.Program, "git-"); {
	case first.Text == Unknown && len(first.From) > 0 && !first.Pipe:
		cmd.Runs = &first
	case first.Text == Unknown && len(first.Vars) == 1:
		// $GIT, $SUDO and $PYTHON_BIN hold what their names say.
		if name, _, _ := strings.Cut(strings.ToLower(first.Vars[0]), "_"); Among(name, "git gh rm sudo shell bash python node curl docker kubectl") {
			cmd.Program = programName(name)
		}
	case cmd.Is("at batch"): // they run their input later
		cmd.Program, cmd.Args = "sh", nil
	case dashed && Among(sub, "push reset clean checkout restore stash branch"):
		cmd.Program, cmd.Args = "git", append(Words(sub), cmd.Args...)
	case Among(cmd.Program, "Get-ChildItem gci dir") && len(words) == 2 && strings.EqualFold(words[1].Text, "env:"):
		cmd.Program, cmd.Args = "env", nil
	}
	return cmd
}

func programName(path string) string {
	name := strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:], ".exe")
	name, _, _ = strings.Cut(name, "@") // rimraf@5
	switch name {
	case "grm", "gfind", "gsed", "gawk", "ggrep", "gcat", "gdd", "gchmod", "gchown", "gtimeout", "gxargs", "gtar", "ghead", "gtail", "genv":
		return name[1:]
	case "hub":
		return "git"
	case "del-cli", "trash-cli", "premove":
		return "rimraf"
	case "dotenv-cli":
		return "dotenv"
	case "dcfldd", "dc3dd":
		return "dd"
	case "wdiff", "icdiff", "difft":
		return "diff"
	case "shell", "iex", "Invoke-Expression":
		return "sh"
	case "Remove-Item":
		return "rm"
	case "Get-Content":
		return "cat"
	case "irm", "iwr", "Invoke-RestMethod", "Invoke-WebRequest":
		return "curl"
	}
	return name
}

// defineAliases defines each NAME=code as a function that passes its arguments on.
func (w *walker) defineAliases(cmd *Command) {
	for _, arg := range cmd.Args {
		name, code, _ := strings.Cut(arg.Text, "=")
		if stmts, err := w.parse(code+` "$@"`, syntax.LangBash); err == nil && code != "" {
			w.define(name, &syntax.Stmt{Cmd: &syntax.Block{Stmts: stmts}})
		}
	}
}

// takesText lists programs whose arguments may spell a command that they do not run.
const takesText = "echo printf print : true test [ man tldr cheat help info which type whatis whereis apropos logger say notify-send cowsay history " +
	"grep egrep fgrep rg ag ack ls cat rm mv cp mkdir touch gh glab playbook alias set complete compgen pgrep pkill"

// launched walks the command inside the arguments of a launcher that has no entry of its own, as in "op run -- env".
func (w *walker) launched(cmd *Command, f frame) {
	if cmd.Is(takesText) || cmd.Language() != "" {
		return
	}
	f = f.subshell()
	if cmd.Is("gcloud aws az fly flyctl vagrant lxc incus multipass limactl adb minikube kubectl oc") {
		f.dir, f.remote = "", true
	}
	if words := launchedBy(cmd); len(words) > 0 {
		w.run(words, cmd.Env, f)
	}
}

func launchedBy(cmd *Command) []Word {
	hasVerb := false
	for i := 0; i+1 < len(cmd.Args); i++ {
		arg, rest := cmd.Args[i].Text, cmd.Args[i+1:]
		switch next := rest[0].Text; {
		case Among(arg, "--run --command --exec -c -C -Command /c") && (hasVerb || cmd.Is("nix nix-shell nodemon pwsh powershell cmd sg")) && !cmd.Is("npm cargo go"):
			if strings.Contains(next, " ") && !cmd.Is("pwsh powershell cmd") {
				rest = rest[:1]
			}
			return byShell(join(rest, " "))
		case arg == "--" && hasVerb && !cmd.Is("npm pnpm yarn bun cargo go dotnet deno stack cabal nix swift bazel"),
			arg == "shell" && cmd.Is("adb"):
			return rest
		case startsCommand(programName(arg), next):
			return cmd.Args[i:]
		}
		hasVerb = hasVerb || Among(arg, "run exec x ssh execute-command")
	}
	return nil
}

// startsCommand reports whether two words can hardly be anything but the start of a command.
func startsCommand(program, next string) bool {
	switch program {
	case "git":
		return Among(next, "push reset clean checkout restore switch stash branch commit -C -c")
	case "gh":
		return Among(next, "pr auth api")
	case "rm":
		return Among(strings.ToLower(next), "-rf -fr -rfv")
	case "sh", "bash", "zsh":
		return Among(next, "-c -lc -ec")
	}
	return program == "rimraf"
}
