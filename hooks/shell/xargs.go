package shell

import (
	"slices"
	"strings"
)

// xargs walks what xargs or parallel runs, and reports whether that replaces cmd.
func (w *walker) xargs(cmd *Command, f frame) bool {
	const valued = "-a -d -E -I -J -j -L -n -P -s --arg-file --delimiter --max-args --max-procs --jobs"
	flags := LeadingFlags(cmd.Args, valued)
	words := flags.Operands
	files := flags.Values("-a --arg-file")
	if len(files) == 0 && len(words) > 0 && f.in.File != nil {
		files = []Word{*f.in.File}
	}
	if len(files) > 0 { // the same as a pipe from cat
		var writers []*Command
		reader := f
		reader.out = Output{Sink: Piped, writers: &writers}
		w.run(append(Words("cat"), files...), nil, reader)
		f.in = Input{From: writers}
		if len(words) == 0 {
			words = Words("echo")
		}
	}
	if len(words) == 0 {
		return false
	}
	cmd.In = f.in
	items := w.split([]Word{cmd.Stdin()})
	if i := Index(words, ":::"); i >= 0 {
		items = words[i+1:]
		words = words[:i]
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

// substitute returns words with item in place of each marker.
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
