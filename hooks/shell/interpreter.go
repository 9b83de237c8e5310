package shell

import (
	"strings"

	"playbook/hooks/shell/oneliner"
)

// interpret notes the code that an interpreter is given, and walks the commands and removals that it spells out.
func (w *walker) interpret(cmd *Command, f frame) {
	if cmd.Language() == "" {
		return
	}
	code, argv, ok := w.interpreted(cmd)
	if !ok {
		return
	}
	cmd.Runs = &code
	cmd.Code = oneliner.Parse(code.Text, cmd.Language()).WithArguments(Texts(argv))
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

// interpreted returns an interpreter's code and that code's arguments. It fails for a module or an awk file.
func (w *walker) interpreted(cmd *Command) (code Word, argv []Word, ok bool) {
	language := cmd.Language()
	inline, valued := interpreterOptions(language)
	flags := LeadingFlags(cmd.Args, valued)
	argv = flags.From(1)
	printsOperand := language == "node" && flags.Has("-p --print") && !flags.Has("-e --eval")
	switch {
	case language == "awk" && flags.Has("-f"):
		return Word{}, nil, false
	case len(flags.Operands) > 0 && (language == "awk" || printsOperand):
		return flags.Operands[0], argv, true
	case flags.Has(inline):
		return join(flags.Values(inline), "\n"), flags.Operands, true
	case flags.Operand(0) == "eval":
		return join(ParseFlags(argv, "").Operands, " "), argv, true
	case cmd.Is("deno") && flags.Operand(0) == "run" && strings.HasPrefix(LeadingFlags(argv, "").Operand(0), "http"):
		return Word{Text: Unknown, From: []*Command{{Program: "curl"}}}, argv, true
	case flags.Has("-m"):
		return Word{}, nil, false
	case len(flags.Operands) > 0 && (flags.Dashes != 0 || !cmd.Is("php")):
		return w.content(cmd, flags.Operands[0]), argv, true
	}
	return w.content(cmd, Word{Text: "-"}), argv, true
}

// interpreterOptions returns the options that give code, and all those that take a value.
func interpreterOptions(language string) (inline, valued string) {
	switch language {
	case "python":
		return "-c", "-c -m -W -X"
	case "awk":
		return "-e", "-F -v -f -e"
	case "php":
		return "-r", "-r -d"
	}
	return "-e -E -p --eval --print", "-e -E --eval -r --require --import -I -M --input-type"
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
