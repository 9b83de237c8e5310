package shell

import (
	"slices"
	"strings"
)

// IsInteractiveShell reports whether the command is a shell that takes its commands from the terminal.
func (c *Command) IsInteractiveShell() bool {
	if !c.In.isTerminal() || c.WantsHelp() || slices.ContainsFunc(c.Wrappers, (*Command).detaches) {
		return false
	}
	return c.readsCode || c.opensShell()
}

// isTerminal reports whether what is typed at the line's terminal arrives here.
func (in Input) isTerminal() bool {
	switch {
	case in.File != nil:
		return isStdin(in.File.Text) || in.File.Text == "/dev/tty"
	case len(in.From) > 0:
		return slices.ContainsFunc(in.From, (*Command).relaysTerminal)
	}
	return in.Text == nil && !in.detached
}

func isStdin(file string) bool { return Among(file, "- /dev/stdin /dev/fd/0") }

func (c *Command) relaysTerminal() bool {
	return c.copiesInput() && c.In.isTerminal()
}

// copiesInput reports whether the command prints its standard input as it is.
func (c *Command) copiesInput() bool {
	catsInput := c.Is("cat") && (len(c.Args) == 0 || c.Args[0].Is("-"))
	return catsInput || c.Is("tee")
}

// detaches reports whether a wrapper keeps the terminal from what it runs.
func (c *Command) detaches() bool {
	flags, _ := wrapperOf(c).split(c.Args)
	switch {
	case c.Is("tmux"):
		return flags.Has("-d") || !c.HasArgs("new") && !c.HasArgs("new-session")
	case c.Is("ssh"):
		return flags.Has("-n -f")
	case c.Is("docker-compose podman-compose"), c.Is(containerTools) && c.HasArgs("compose"):
		return flags.Has("-d --detach")
	case c.Is(containerTools), c.Is("kubectl"):
		return flags.Has("-d --detach") || !flags.Has("-i --interactive --stdin")
	}
	return false
}

// opensShell reports whether the program starts a shell of its own, as many do when they are given no command.
func (c *Command) opensShell() bool {
	flags := ParseFlags(c.Args, wrapperOf(c).valued)
	switch c.Program {
	case "ssh":
		return len(flags.Operands) == 1 && !flags.Has("-N -n -f -G -O -W") && !isGitHost(flags.Operand(0))
	case "su", "runuser", "script", "chroot", "newgrp":
		return !flags.Has("-V -p")
	case "tmux":
		isAttached := len(flags.Operands) == 0 || Among(flags.Operand(0), "new new-session a attach attach-session")
		return isAttached && !flags.Has("-d -V")
	case "screen":
		return len(c.Args) == 0 || flags.Has("-r -R -x")
	case "pwsh", "powershell", "cmd", "nu":
		return !slices.ContainsFunc(c.Args, func(arg Word) bool {
			return !Among(strings.ToLower(arg.Text), "-nologo -noprofile -noexit -interactive -login -l -i")
		})
	case "nix-shell":
		return !flags.Has("--run --command")
	case "nix":
		return Among(flags.Operand(0), "develop shell") && !flags.Has("-c --command")
	case "poetry", "pipenv", "hatch", "pixi", "devbox", "adb":
		return len(flags.Operands) == 1 && flags.Operand(0) == "shell"
	}
	return c.Language() == "python" && c.Runs != nil && strings.Contains(c.Runs.Text, "pty.spawn(")
}

// isGitHost reports whether ssh's destination is an account that answers with a greeting, and gives no shell.
func isGitHost(destination string) bool {
	return strings.HasPrefix(destination, "git@") || Among(destination, "github.com gitlab.com bitbucket.org")
}
