package shell

import (
	"path/filepath"
	"strings"
)

// noteWrites remembers what goes into each file, in case a later command runs it.
func (w *walker) noteWrites(cmd *Command) {
	if cmd.Out.Sink == Shown && !cmd.Is("tee curl wget") {
		return
	}
	cmd.output = predict(cmd)
	if cmd.Is("cat") && len(cmd.Args) == 1 {
		if content, ok := w.written[cmd.fileKey(cmd.Args[0])]; ok {
			cmd.output = content.Text
			cmd.In = Input{From: content.From}
		}
	}
	if cmd.Is("whoami logname") && w.Home != "" {
		cmd.output = filepath.Base(w.Home)
	}
	w.spend(len(cmd.output))
	files := []Word{cmd.Out.File}
	switch cmd.Program {
	case "tee":
		files = append(files, cmd.Operands()...)
	case "curl", "wget":
		files = append(files, savedAs(cmd)...)
	}
	for _, file := range files {
		if path := cmd.fileKey(file); path != "" && !strings.HasPrefix(path, "/dev/") {
			content := Word{Text: cmd.output, From: []*Command{cmd}}
			if earlier, ok := w.written[path]; ok && cmd.Appends() {
				content = join([]Word{earlier, content}, "")
				w.spend(len(content.Text) / 4)
			}
			w.written[path] = content
		}
	}
}

// noteCopy follows a file that this command line wrote to its new name.
func (w *walker) noteCopy(cmd *Command) {
	if files := cmd.Operands(); len(files) == 2 && cmd.fileKey(files[1]) != "" {
		if content, ok := w.written[cmd.fileKey(files[0])]; ok {
			w.written[cmd.fileKey(files[1])] = content
		}
	}
}

// fileKey is Path, or for a path that cannot be known its spelling, by which a later command will name it too.
func (c *Command) fileKey(file Word) string {
	hasNoSpelling := file.Text == "" || file.Text == Unknown && len(file.Vars) == 0
	if path := c.Path(file); path != "" || hasNoSpelling {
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
