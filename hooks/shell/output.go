package shell

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
	"strings"

	"playbook/internal/git"
)

// tempName stands for the name that mktemp would make up.
const tempName = "/tmp/tmp.XXXXXXXXXX"

// Printed returns what the commands would print, as far as that is known without running them.
func Printed(commands []*Command) Word {
	const maxCommands = 64
	output := Word{From: commands}
	if len(commands) == 0 || len(commands) > maxCommands {
		return output.With(Unknown)
	}
	for _, cmd := range commands {
		output.Text += cmd.output
		if len(output.Text) > MaxSize {
			return output.With(Unknown)
		}
	}
	return output
}

// Stdout returns what the command would print into a file or a pipe.
func (c *Command) Stdout() Word { return Printed([]*Command{c}) }

// Stdin returns what the command is fed by a heredoc or a pipe.
func (c *Command) Stdin() Word {
	if c.In.Text != nil {
		return *c.In.Text
	}
	return Printed(c.In.From)
}

// predict returns the output of the few programs whose output follows from their arguments.
func predict(c *Command) string {
	switch c.Program {
	case "echo":
		return echo(c.Args)
	case "printf":
		return printf(c.Args)
	case "cat", "tee":
		if c.copiesInput() {
			return c.Stdin().Text
		}
	case "base64":
		decoded, err := base64.StdEncoding.DecodeString(c.Stdin().Text)
		if err == nil && ParseFlags(c.Args, "").Has("-d -D --decode") {
			return string(decoded)
		}
	case "pwd":
		return cmp.Or(c.Dir, Unknown)
	case "mktemp":
		return tempName
	case "which", "command", "basename", "dirname", "realpath", "readlink":
		if operands := c.Operands(); len(operands) == 1 && operands[0].Known() {
			return predictPath(c, operands[0])
		}
	case "git":
		_, name, args := c.Git()
		asksOneThing := len(args) == 1 || len(args) == 2 && c.HasArgs("--path-format")
		if name == "rev-parse" && asksOneThing {
			return predictRepoPath(c.Dir, args[len(args)-1].Text)
		}
	}
	return Unknown
}

func (o Output) endsWithKnownPath() bool {
	if o.Sink != Captured || o.writers == nil || len(*o.writers) == 0 {
		return false
	}
	last := (*o.writers)[len(*o.writers)-1]
	return last.Is("git pwd mktemp realpath readlink") && last.output != Unknown
}

func predictPath(c *Command, path Word) string {
	switch c.Program {
	case "basename":
		return filepath.Base(path.Text)
	case "dirname":
		return filepath.Dir(filepath.Clean(path.Text))
	case "realpath", "readlink":
		return cmp.Or(c.Path(path), Unknown)
	}
	return path.Text
}

func predictRepoPath(dir, option string) string {
	if !Among(option, "--show-toplevel --git-dir --absolute-git-dir --git-common-dir") {
		return Unknown
	}
	found, _ := git.Find(dir)
	if option == "--show-toplevel" {
		return cmp.Or(found.Root, Unknown)
	}
	return cmp.Or(found.GitDir, Unknown)
}

func echo(args []Word) string {
	escapes := false
	for len(args) > 0 && args[0].Is("-n -e -E -ne -en") {
		escapes = escapes || strings.Contains(args[0].Text, "e")
		args = args[1:]
	}
	text := Joined(args, " ") + "\n"
	if escapes {
		return decodeEscapes(text)
	}
	return text
}

// printf puts each argument in place of a verb, ignoring widths.
func printf(args []Word) string {
	if len(args) == 0 {
		return ""
	}
	if strings.Count(args[0].Text, "%") > maxWords {
		return Unknown
	}
	var text strings.Builder
	format := decodeEscapes(strings.ReplaceAll(args[0].Text, `%s\0`, `%s\n`))
	pieces := strings.Split(format, "%")
	args = args[1:]
	for text.Len() <= MaxSize {
		text.WriteString(pieces[0])
		for _, piece := range pieces[1:] {
			if len(args) > 0 {
				text.WriteString(args[0].Text)
				args = args[1:]
			}
			piece = strings.TrimLeft(piece, "-+.0123456789")
			text.WriteString(piece[min(1, len(piece)):])
		}
		if len(args) == 0 || len(pieces) == 1 {
			break
		}
	}
	return text.String()
}
