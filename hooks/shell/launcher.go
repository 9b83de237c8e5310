package shell

import "strings"

// takesText lists programs whose arguments may spell a command that they do not run.
const takesText = `echo printf print : true test [ man tldr cheat help info which type whatis whereis apropos logger
	say notify-send cowsay history grep egrep fgrep rg ag ack ls cat rm mv cp mkdir touch gh glab playbook alias set
	complete compgen pgrep pkill`

// launched walks the command in the arguments of a program that is no known wrapper, as in "op run -- env".
func (w *walker) launched(cmd *Command, f frame) {
	if cmd.Is(takesText) || cmd.Language() != "" {
		return
	}
	f = f.subshell()
	if cmd.Is("gcloud aws az fly flyctl vagrant lxc incus multipass limactl adb minikube kubectl oc") {
		f.dir = ""
		f.remote = true
	}
	w.run(launchedBy(cmd), cmd.Env, f)
}

// launchedBy returns the command that a program's arguments seem to start, or nil.
func launchedBy(cmd *Command) []Word {
	hasVerb := false // a word such as run or exec has been passed
	for i := 0; i+1 < len(cmd.Args); i++ {
		arg := cmd.Args[i]
		rest := cmd.Args[i+1:]
		takesCode := hasVerb && !cmd.Is("npm cargo go") || cmd.Is("nix nix-shell nodemon pwsh powershell cmd sg")
		takesCommand := hasVerb && !cmd.Is("npm pnpm yarn bun cargo go dotnet deno stack cabal nix swift bazel")
		switch {
		case takesCode && arg.Is("--run --command --exec -c -C -Command /c"):
			if strings.Contains(rest[0].Text, " ") && !cmd.Is("pwsh powershell cmd") {
				rest = rest[:1]
			}
			return byShell(join(rest, " "))
		case takesCommand && arg.Is("--"), cmd.Is("adb") && arg.Is("shell"):
			return rest
		case startsCommand(programName(arg.Text), rest[0].Text):
			return cmd.Args[i:]
		}
		hasVerb = hasVerb || arg.Is("run exec x ssh execute-command")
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
