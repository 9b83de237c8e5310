package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Shells lists the programs that run shell code.
const Shells = "sh bash zsh dash ksh ash mksh fish csh tcsh"

func (w *walker) call(node *syntax.CallExpr, f frame) {
	words := w.fields(node.Args, f)
	assigned := f
	if len(node.Args) > 0 && len(node.Assigns) > 0 {
		assigned = f.subshell()
	}
	var env []Assignment
	for _, assign := range node.Assigns {
		if assign.Name != nil {
			env = append(env, w.assign(assign, assigned))
		}
	}
	if len(words) == 0 {
		f.out.writers = nil
		w.emit(&Command{Env: env}, f)
		return
	}
	if fn := w.functions[words[0].Text]; fn != nil {
		w.invoke(fn, words[1:], f)
		if fn.called {
			return
		}
	}
	w.run(words, env, f)
}

func (w *walker) invoke(fn *function, args []Word, f frame) {
	if fn.running || fn.called && w.isLow() {
		return
	}
	outer := f.params
	f.params = args
	fn.called = true
	fn.running = true
	w.stmt(fn.body, f)
	fn.running = false
	f.params = outer
}

// emit records a command, with all that it inherits from its frame.
func (w *walker) emit(cmd *Command, f frame) {
	cmd.Dir = f.dir
	cmd.DirUnset = f.dirUnset && f.dir == ""
	if f.dir == f.failedCd.from {
		cmd.MeantDir = f.failedCd.to
	}
	cmd.In = f.in
	cmd.Out = f.out
	cmd.Redirects = f.redirects
	cmd.Remote = f.remote
	cmd.Traced = f.traced
	cmd.Wrappers = f.wrappers
	cmd.container = f.container
	w.commands = append(w.commands, cmd)
	if f.out.writers != nil && !cmd.isSilent() {
		*f.out.writers = append(*f.out.writers, cmd)
	}
	w.noteWrites(cmd)
}

func (c *Command) isSilent() bool {
	return c.Is("cd pushd popd true : [ test") || c.Is("set") && len(c.Args) > 0
}

// run records the command that words spell, and whatever it runs in turn.
func (w *walker) run(words []Word, env []Assignment, f frame) {
	if len(words) == 0 || !w.enter() {
		return
	}
	defer w.leave()
	cmd := commandOf(words)
	cmd.Env = env
	if w.unwrap(cmd, f) {
		return
	}
	w.emit(cmd, f)
	switch {
	case cmd.Is(Shells):
		w.shell(cmd, f)
	case cmd.Is("eval"):
		w.runCode(cmd, join(cmd.Args, " "), f)
	case cmd.Is("trap") && len(cmd.Args) > 1:
		w.runCode(cmd, cmd.Args[0], f.subshell())
	case cmd.Is("source .") && len(cmd.Args) > 0:
		w.runScript(cmd, cmd.Args, f)
	case cmd.Is("find fd fdfind"):
		w.found(cmd, f)
	case cmd.Is("git"):
		w.git(cmd, f)
	case strings.Contains(words[0].Text, "/") && w.written[cmd.fileKey(words[0])].Text != "":
		w.runCode(cmd, w.content(cmd, words[0]), child(cmd, cmd.Args, f))
	default:
		w.builtin(cmd, f)
		w.interpret(cmd, f)
		w.launched(cmd, f)
	}
}

// child is the frame of a new shell. Variables carry over whether exported or not.
func child(cmd *Command, params []Word, f frame) frame {
	f = f.subshell()
	f.params = params
	for _, assignment := range cmd.Env {
		f.set(assignment.Name, assignment.Value)
	}
	return f
}

// shell walks the code that a shell is given: after -c, on standard input, or in a file.
func (w *walker) shell(cmd *Command, f frame) {
	args := slices.DeleteFunc(slices.Clone(cmd.Args), func(arg Word) bool { return arg.Is("+e +x +u") })
	for i, arg := range args {
		if arg.Is("+o +O") {
			args[i].Text = "-o"
		}
	}
	flags := LeadingFlags(args, "-o -O --rcfile --init-file")
	if flags.Has("-n --version --help") {
		return
	}
	f = child(cmd, flags.From(1), f)
	f.traced = flags.Has("-x -v")
	cmd.Traced = cmd.Traced || f.traced && !flags.Has("-c")
	switch {
	case flags.Has("-c") && len(flags.Operands) > 0:
		f.params = flags.From(2)
		w.runCode(cmd, flags.Operands[0], f)
	case flags.Has("-s") || len(flags.Operands) == 0:
		cmd.readsCode = !Among(cmd.Name, "at batch") && !flags.Has("--command")
		f.in = Input{detached: true}
		f.params = flags.Operands
		w.runCode(cmd, w.content(cmd, Word{Text: "-"}), f)
	default:
		w.runScript(cmd, flags.Operands, f)
	}
}

// runScript walks the file that script starts with.
func (w *walker) runScript(cmd *Command, script []Word, f frame) {
	cmd.Script = script
	cmd.readsCode = isStdin(script[0].Text)
	w.runCode(cmd, w.content(cmd, script[0]), f)
}

func (w *walker) runCode(cmd *Command, code Word, f frame) {
	cmd.Runs = &code
	w.sourced = w.sourced || cmd.Is("source . eval") && !code.Known()
	if code.Text == Unknown || strings.HasPrefix(code.Text, "#!") && !isShellScript(code.Text) {
		return
	}
	if !code.Known() { // the unknown parts keep their origin
		f.set(unknownName, code.With(Unknown))
	}
	w.source(code.Text, f)
}

func isShellScript(code string) bool {
	line, _, _ := strings.Cut(code, "\n")
	isShell := func(path string) bool { return Among(programName(path), Shells) }
	return slices.ContainsFunc(strings.Fields(line), isShell)
}

func (w *walker) builtin(cmd *Command, f frame) {
	switch cmd.Program {
	case "cd", "pushd":
		w.changeDir(cmd, f)
	case "popd":
		if last := len(f.dirStack) - 1; last >= 0 {
			f.dir = f.dirStack[last]
			f.dirStack = slices.Clip(f.dirStack[:last])
		}
	case "read", "mapfile", "readarray":
		w.read(cmd, f)
	case "printf":
		if flags := LeadingFlags(cmd.Args, "-v"); flags.Has("-v") {
			f.set(flags.Value("-v"), join(flags.Operands, "").With(printf(flags.Operands)))
		}
	case "cp", "mv":
		w.noteCopy(cmd)
	case "alias":
		w.defineAliases(cmd)
	case "unset":
		for _, name := range cmd.Operands() {
			f.set(name.Text)
		}
	case "shift":
		f.params = f.params[min(1, len(f.params)):]
	case "set":
		flags := LeadingFlags(cmd.Args, "-o")
		startsTracing := flags.Has("-x") || flags.Value("-o") == "xtrace"
		f.traced = (f.traced || startsTracing) && flags.Operand(0) != "+x"
		if flags.Dashes == 0 {
			f.params = flags.Operands
		}
	}
}
