package shell

import (
	"encoding/base64"
	"path/filepath"
	"slices"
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
		if output.Text += cmd.output; len(output.Text) > MaxSize {
			return output.With(Unknown)
		}
	}
	return output
}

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
		if c.Program == "tee" || len(c.Args) == 0 || c.Args[0].Text == "-" {
			return c.Stdin().Text
		}
	case "base64":
		if decoded, err := base64.StdEncoding.DecodeString(c.Stdin().Text); err == nil && ParseFlags(c.Args, "").Has("-d -D --decode") {
			return string(decoded)
		}
	case "pwd":
		return orUnknown(c.Dir)
	case "mktemp":
		return tempName
	case "which", "command", "basename", "dirname", "realpath", "readlink":
		if operands := ParseFlags(c.Args, "").Operands; len(operands) == 1 && operands[0].Known() {
			return predictPath(c, operands[0])
		}
	case "git":
		if _, name, args := c.Git(); name == "rev-parse" && (len(args) == 1 || len(args) == 2 && c.HasArgs("--path-format")) {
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
		return orUnknown(c.Path(path))
	}
	return path.Text
}

func predictRepoPath(dir, option string) string {
	if !Among(option, "--show-toplevel --git-dir --absolute-git-dir --git-common-dir") {
		return Unknown
	}
	found, _ := git.Find(dir)
	if option == "--show-toplevel" {
		return orUnknown(found.Root)
	}
	return orUnknown(found.GitDir)
}

func echo(args []Word) string {
	escapes := false
	for len(args) > 0 && Among(args[0].Text, "-n -e -E -ne -en") {
		escapes, args = escapes || strings.Contains(args[0].Text, "e"), args[1:]
	}
	text := strings.Join(Texts(args), " ") + "\n"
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
	pieces, args := strings.Split(decodeEscapes(strings.ReplaceAll(args[0].Text, `%s\0`, `%s\n`)), "%"), args[1:]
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

// Downloads lists the programs that fetch a URL.
const Downloads = "curl wget fetch http https xh aria2c"

// noteWrites remembers what goes into each file, in case a later command runs it.
func (w *walker) noteWrites(cmd *Command) {
	if cmd.Out.Sink == Shown && !cmd.Is("tee curl wget") {
		return
	}
	cmd.output = predict(cmd)
	if cmd.Is("cat") && len(cmd.Args) == 1 {
		if content, ok := w.written[cmd.fileKey(cmd.Args[0])]; ok {
			cmd.output, cmd.In = content.Text, Input{From: content.From}
		}
	}
	if cmd.Is("whoami logname") && w.Home != "" {
		cmd.output = filepath.Base(w.Home)
	}
	w.spend(len(cmd.output))
	files := []Word{cmd.Out.File}
	switch cmd.Program {
	case "tee":
		files = append(files, ParseFlags(cmd.Args, "").Operands...)
	case "curl", "wget":
		files = append(files, savedAs(cmd)...)
	}
	for _, file := range files {
		if path := cmd.fileKey(file); path != "" && !strings.HasPrefix(path, "/dev/") {
			content := Word{Text: cmd.output, From: []*Command{cmd}}
			if before, ok := w.written[path]; ok && slices.ContainsFunc(cmd.Redirects, func(r Redirect) bool { return r.Appends }) {
				content = join([]Word{before, content}, "")
				w.spend(len(content.Text) / 4)
			}
			w.noteContent(path, content)
		}
	}
}

func (w *walker) noteContent(path string, content Word) {
	if w.written == nil {
		w.written = map[string]Word{}
	}
	w.written[path] = content
}

// noteCopy follows a file that this command line wrote to its new name.
func (w *walker) noteCopy(cmd *Command) {
	if files := ParseFlags(cmd.Args, "").Operands; len(files) == 2 && cmd.fileKey(files[1]) != "" {
		if content, ok := w.written[cmd.fileKey(files[0])]; ok {
			w.noteContent(cmd.fileKey(files[1]), content)
		}
	}
}

// fileKey is Path, or for a path that cannot be known its spelling, by which a later command will name it too.
func (c *Command) fileKey(file Word) string {
	if path := c.Path(file); path != "" || file.Text == "" || file.Text == Unknown && len(file.Vars) == 0 {
		return path
	}
	return strings.Join(file.Vars, " ") + ":" + filepath.Clean(file.Text)
}

func savedAs(cmd *Command) []Word {
	output := "-o --output"
	if cmd.Program == "wget" {
		output = "-O --output-document"
	}
	const folder = "-P --directory-prefix --output-dir"
	flags := ParseFlags(cmd.Args, output+" "+folder)
	files := flags.Values(output)
	if len(files) == 0 && (cmd.Program == "wget" || flags.Has("-O --remote-name")) {
		for _, url := range flags.Operands {
			path, _, _ := strings.Cut(url.Text, "?")
			files = append(files, Word{Text: filepath.Join(flags.Value(folder), filepath.Base(path))})
		}
	}
	return files
}

// content returns what a file holds, where this command line tells.
func (w *walker) content(cmd *Command, file Word) Word {
	switch {
	case file.Pipe:
		return Printed(file.From)
	case isStdin(file.Text) && cmd.In.File == nil:
		return cmd.Stdin()
	case isStdin(file.Text):
		file = *cmd.In.File
	}
	if content, ok := w.written[cmd.fileKey(file)]; ok {
		return content
	}
	return Word{Text: Unknown}
}
