package shell

import (
	"strings"

	"playbook/hooks/shell/oneliner"
)

// interpret notes the code that an interpreter is given, and walks the commands and removals that it spells out.
func (w *walker) interpret(cmd *Command, f frame) {
	inline := "-e -E -p --eval --print"
	valued := "-e -E --eval -r --require --import -I -M --input-type"
	switch cmd.Language() {
	case "":
		return
	case "python":
		inline, valued = "-c", "-c -m -W -X"
	case "awk":
		inline, valued = "-e", "-F -v -f -e"
	case "php":
		inline, valued = "-r", "-r -d"
	}
	flags := LeadingFlags(cmd.Args, valued)
	var code Word
	argv := flags.From(1)
	switch {
	case flags.Has("-f") && cmd.Language() == "awk":
		return
	case len(flags.Operands) > 0 && (cmd.Language() == "awk" || cmd.Language() == "node" && flags.Has("-p --print") && !flags.Has("-e --eval")):
		code = flags.Operands[0]
	case flags.Has(inline):
		code, argv = join(flags.Values(inline), "\n"), flags.Operands
	case flags.Operand(0) == "eval":
		code = join(ParseFlags(flags.From(1), "").Operands, " ")
	case cmd.Is("deno") && flags.Operand(0) == "run" && strings.HasPrefix(LeadingFlags(flags.From(1), "").Operand(0), "http"):
		code = Word{Text: Unknown, From: []*Command{{Program: "curl"}}}
	case flags.Has("-m"):
		return
	case len(flags.Operands) > 0 && (flags.Dashes != 0 || !cmd.Is("php")):
		code = w.content(cmd, flags.Operands[0])
	default:
		code = w.content(cmd, Word{Text: "-"})
	}
	cmd.Runs, cmd.Code = &code, oneliner.Parse(code.Text, cmd.Language()).WithArguments(Texts(argv))
	f = f.subshell()
	f.in = Input{detached: true}
	for _, effect := range cmd.Code.Effects() {
		inner := f
		if effect.Captured && !cmd.Code.Prints() {
			inner.out = Output{Sink: Captured}
		}
		words := make([]Word, len(effect.Args))
		for i, arg := range effect.Args {
			words[i].Text = w.tilde(arg, f)
		}
		w.run(words, nil, inner)
	}
}

// Language returns the language of an interpreter, such as "python" or "node", and "" for other programs.
func (c *Command) Language() string {
	switch name := strings.TrimRight(c.Program, "0123456789."); name {
	case "python", "pypy", "py":
		return "python"
	case "node", "nodejs", "bun", "deno", "tsx", "ts-node":
		return "node"
	case "awk", "mawk", "nawk":
		return "awk"
	case "ruby", "perl", "php", "lua", "Rscript":
		return name
	}
	return ""
}
