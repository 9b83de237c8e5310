package shell

import "strings"

// Git splits a git command into git's own options, the subcommand and its arguments. name is "" for other programs.
func (c *Command) Git() (global Flags, name string, args []Word) {
	if c.Program != "git" {
		return Flags{}, "", nil
	}
	global = LeadingFlags(c.Args, "-C -c --git-dir --work-tree --namespace --config-env --attr-source")
	return global, global.Operand(0), global.From(1)
}

// PushFlags splits the arguments of git push into options, the remote and the refspecs.
func PushFlags(args []Word) Flags {
	return ParseFlags(args, "-o --push-option --repo --receive-pack --exec")
}

// Alias returns the commands that a git alias with this expansion would run in c's place.
func (c *Command) Alias(expansion string, args []Word, home string) []*Command {
	w := newWalker(Context{Home: home})
	w.alias(expansion, args, frame{scope: &scope{dir: c.Dir}})
	return w.commands
}

func (w *walker) alias(expansion string, args []Word, f frame) {
	code, isShell := strings.CutPrefix(expansion, "!")
	if !isShell {
		code = "git " + code
	}
	f.params = args
	w.source(code+` "$@"`, f)
}

// git follows git's own -C, and walks the commands that an alias or a subcommand runs.
func (w *walker) git(cmd *Command, f frame) {
	global, name, args := cmd.Git()
	for _, dir := range global.Values("-C --work-tree") {
		cmd.Dir = cmd.folder(dir)
	}
	f = f.subshell()
	f.dir = cmd.Dir
	expansion := w.gitAliases[name]
	for _, setting := range global.Values("-c") {
		if given, ok := strings.CutPrefix(setting.Text, "alias."+name+"="); ok {
			expansion = given
		}
	}
	if expansion != "" {
		delete(w.gitAliases, name) // it may name itself
		w.alias(expansion, args, f)
	}
	switch flags := LeadingFlags(args, ""); {
	case name == "submodule" && flags.Operand(0) == "foreach":
		f.dir = ""
		w.source(join(LeadingFlags(flags.From(1), "").Operands, " ").Text, f)
	case name == "bisect" && flags.Operand(0) == "run":
		w.run(flags.From(1), nil, f)
	case name == "rebase":
		for _, code := range OptionValues(args, "-x --exec") {
			w.source(code.Text, f)
		}
	case name == "config" && len(args) > 1:
		if alias, ok := strings.CutPrefix(args[len(args)-2].Text, "alias."); ok {
			w.gitAliases[alias] = args[len(args)-1].Text
		}
	}
}
