package shell

import (
	"slices"
	"strings"
)

func (w *walker) xargs(cmd *Command, f frame) bool {
	flags := LeadingFlags(cmd.Args, "-a -d -E -I -J -j -L -n -P -s --arg-file --delimiter --max-args --max-procs --jobs")
	words := flags.Operands
	files := flags.Values("-a --arg-file")
	if len(files) == 0 && len(words) > 0 && f.in.File != nil {
		files = []Word{*f.in.File}
	}
	if len(files) > 0 {
		reader, writers := f, new([]*Command)
		reader.out = Output{Sink: Piped, writers: writers}
		w.run(append(Words("cat"), files...), nil, reader)
		f.in = Input{From: *writers}
		if len(words) == 0 {
			words = Words("echo")
		}
	}
	if len(words) == 0 {
		return false
	}
	cmd.In = f.in
	items := w.split([]Word{cmd.Stdin()})
	if i := slices.Index(Texts(words), ":::"); i >= 0 {
		words, items = words[:i], words[i+1:]
	}
	marker := flags.Value("-I -J")
	if cmd.Is("parallel") {
		code := join(words, " ")
		if marker == "" && !strings.Contains(code.Text, "{}") {
			code.Text += " {}"
		}
		words = byShell(code)
	}
	if marker == "" && (flags.Has("-i --replace") || cmd.Is("parallel")) {
		marker = "{}"
	}
	f.in = Input{detached: true}
	f.wrappers = append(slices.Clip(f.wrappers), cmd)
	if marker == "" {
		w.keep(items)
		w.run(slices.Concat(words, items), cmd.Env, f)
		return true
	}
	for _, item := range items {
		w.run(w.substitute(words, marker, item), cmd.Env, f)
	}
	return true
}

func (w *walker) substitute(words []Word, marker string, item Word) []Word {
	if !w.keep(words) {
		return nil
	}
	words = slices.Clone(words)
	for i, word := range words {
		count := strings.Count(word.Text, marker)
		if !w.spend(len(word.Text) + 1 + count*len(item.Text)) {
			return nil
		}
		if count > 0 {
			words[i].Text = strings.ReplaceAll(word.Text, marker, item.Text)
			words[i].inherit(item)
		}
	}
	return words
}

// found walks the commands that find or fd runs on its results.
func (w *walker) found(cmd *Command, f frame) {
	item := Word{Text: Unknown, From: []*Command{cmd}}
	for args := cmd.Args; len(args) > 0; args = args[1:] {
		if !Among(args[0].Text, "-exec -execdir -ok -okdir -x -X --exec --exec-batch") {
			continue
		}
		end := slices.IndexFunc(args, func(arg Word) bool { return Among(arg.Text, "; +") })
		if end < 0 {
			end = len(args)
		}
		words := w.substitute(args[1:end], "{}", item)
		if cmd.Program != "find" && len(words) > 0 && !slices.Contains(Texts(args[:end]), "{}") {
			words = append(words, item)
		}
		w.run(words, nil, f.subshell())
		args = args[end-1:]
	}
}
