package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper describes a program that runs the rest of its arguments.
type wrapper struct {
	names  string // the programs that it describes
	verbs  string // it wraps only after one of these subcommands
	valued string // options that take a value
	inert  string // options with which it runs nothing
	chdir  string // options that name the folder to run in
	code   string // options whose value is shell code
	skip   int    // operands before the command
	joins  bool   // the arguments are joined and given to a shell
	each   bool   // each operand is shell code
	remote bool   // the command runs on another host or in a container
}

var wrappers = []wrapper{
	{names: "sudo doas", valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir",
		inert: "-l -v -e -k", chdir: "-D --chdir"},
	{names: "env", valued: "-u -C -S --unset --chdir --split-string",
		inert: "--help --version", chdir: "-C --chdir", code: "-S --split-string"},
	{names: "command", inert: "-v -V"},
	{names: "builtin nohup setsid busybox unbuffer chronic noglob fakeroot cross-env pkexec shx gio wsl and or"},
	{names: "ssh-agent torsocks proxychains proxychains4 winpty xvfb-run run0 unshare"},
	{names: "exec nice ionice stdbuf caffeinate", valued: "-a -n -c -o -e --adjustment"},
	{names: "sshpass", valued: "-p -f"},
	{names: "time strace ltrace", valued: "-o -e -s --format --output"},
	{names: "timeout taskset chrt chroot", valued: "-k -s --kill-after --signal", skip: 1},
	{names: "flock", valued: "-w -E -c --timeout --command", skip: 1, code: "-c --command"},
	{names: "su runuser script", valued: "-c -s -u --command", skip: 1, code: "-c --command"},
	{names: "watch", valued: "-n --interval", joins: true},
	{names: "concurrently hyperfine", valued: "-n -c -w -r -p --names --warmup --runs --prepare", each: true},
	{names: "entr", joins: true},
	{names: "tmux", verbs: "new new-session new-window split-window send send-keys run-shell",
		valued: "-s -t -n -c -L -S -x -y", joins: true},
	{names: "npx bunx pnpx uvx", valued: "-p -c --package --call --from --with", code: "-c --call"},
	{names: "dotenv env-cmd", valued: "-e -f -v -c --file", inert: "-p"},
	{names: "uv poetry pipenv pdm conda dotenvx doppler pipx mamba micromamba railway", verbs: "run",
		valued: "-n -f -p --name --with --python --env-file --project --config"},
	{names: "bundle npm pnpm yarn bun rbenv pyenv asdf", verbs: "exec dlx x",
		valued: "-p -C -c --package --filter --call", code: "-c --call"},
	{names: "heroku", verbs: "run", valued: "-a -r --app", joins: true, remote: true},
	{names: "direnv", verbs: "exec", skip: 1},
	{names: "ssh", valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w",
		skip: 1, joins: true, remote: true},
	{names: containerTools, verbs: "exec run", valued: containerOptions, skip: 1, remote: true},
	{names: "kubectl oc", verbs: "exec rsh", valued: "-c -n --container --namespace --context --kubeconfig",
		skip: 1, remote: true},
}

// wrapperOf returns the zero wrapper for a program that is none.
func wrapperOf(cmd *Command) wrapper {
	for _, spec := range wrappers {
		if cmd.Is(spec.names) {
			return spec
		}
	}
	return wrapper{}
}

// unwrap walks what a wrapper runs, and reports whether that replaces cmd.
func (w *walker) unwrap(cmd *Command, f frame) bool {
	if cmd.Is("xargs parallel") {
		return w.xargs(cmd, f)
	}
	spec := wrapperOf(cmd)
	if spec.names == "" {
		return false
	}
	flags, wraps := spec.split(cmd.Args)
	managesFile := cmd.Is("dotenv") && Among(flags.Operand(0), "list get set unset")
	if !wraps || flags.Has(spec.inert) || managesFile {
		return false
	}
	if dirs := flags.Values(spec.chdir); len(dirs) > 0 {
		cmd.Dir = f.dir
		f = f.subshell()
		f.dir = cmd.folder(dirs[0])
	}
	hostDir := f.dir
	if spec.remote {
		f = f.subshell()
		f.dir = ""
		f.remote = true
	}
	if cmd.Is(containerTools) {
		f = enterContainer(cmd, flags, hostDir, f)
		flags.Operands = append(flags.Values("--entrypoint"), flags.Operands...)
	}
	words, env := assignments(flags.Operands, cmd.Env)
	words = spec.wrapped(cmd, flags, words, f.in)
	if len(words) == 0 {
		return false
	}
	// A team's rule may name the wrapper, as in "kubectl exec".
	f.wrappers = append(slices.Clip(f.wrappers), cmd)
	w.run(words, env, f)
	return true
}

// wrapped returns the command that cmd runs, given the words after its options and assignments.
func (spec wrapper) wrapped(cmd *Command, flags Flags, words []Word, in Input) []Word {
	isFedShell := cmd.Is("ssh su") && (in.Text != nil || len(in.From) > 0)
	isRootShell := cmd.Is("sudo doas") && flags.Has("-s -i --shell --login")
	switch code := flags.Values(spec.code); {
	case spec.each && len(words) > 0:
		return byShell(join(flags.Operands, "\n"))
	case cmd.Is("tmux") && len(words) > 0:
		typed := slices.DeleteFunc(slices.Clone(words), func(key Word) bool { return key.Is("Enter C-m") })
		return byShell(join(typed, " "))
	case spec.joins && len(words) > 0 || len(code) > 0:
		return byShell(join(append(code, words...), " "))
	case len(words) == 0 && (isFedShell || isRootShell):
		return []Word{{Text: "sh", implied: true}}
	}
	return words
}

// split returns the wrapper's options, with the wrapped command as the operands.
func (spec wrapper) split(args []Word) (Flags, bool) {
	flags := LeadingFlags(args, spec.valued)
	next := func() {
		rest := LeadingFlags(flags.From(1), spec.valued)
		flags.Options = append(flags.Options, rest.Options...)
		flags.Operands = rest.Operands
	}
	if flags.Operand(0) == "-" || spec.remote && Among(flags.Operand(0), "compose container") {
		next()
	}
	if spec.verbs != "" {
		if !Among(flags.Operand(0), spec.verbs) {
			return flags, false
		}
		next()
	}
	for range spec.skip {
		next()
	}
	return flags, true
}

// assignments moves leading NAME=value words to env.
func assignments(words []Word, env []Assignment) ([]Word, []Assignment) {
	for len(words) > 0 {
		name, value, ok := strings.Cut(words[0].Text, "=")
		fromFile := words[0].Text == Unknown && len(words[0].From) > 0 && len(words) > 1 // env $(cat .env) cmd
		if (!ok || !syntax.ValidName(name)) && !fromFile {
			break
		}
		env = append(slices.Clip(env), Assignment{Name: name, Value: words[0].With(value)})
		words = words[1:]
	}
	return words, env
}
