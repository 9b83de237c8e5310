package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper describes a program that runs the rest of its arguments.
type wrapper struct {
	verbs  string // it wraps only after one of these subcommands
	valued string // options that take a value
	inert  string // options with which it runs nothing
	chdir  string // options that name the folder to run in
	code   string // options whose value is shell code
	skip   int    // operands before the command
	joins  bool   // the arguments are joined and given to a shell
	each   bool   // each operand is shell code
	remote bool
}

func wrapperOf(program string) (wrapper, bool) {
	switch program {
	case "sudo", "doas":
		return wrapper{valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir", inert: "-l -v -e -k", chdir: "-D --chdir"}, true
	case "env":
		return wrapper{valued: "-u -C -S --unset --chdir --split-string", inert: "--help --version", chdir: "-C --chdir", code: "-S --split-string"}, true
	case "command":
		return wrapper{inert: "-v -V"}, true
	case "builtin", "nohup", "setsid", "busybox", "unbuffer", "chronic", "noglob", "fakeroot", "cross-env", "pkexec", "shx", "gio", "wsl",
		"and", "or", "ssh-agent", "torsocks", "proxychains", "proxychains4", "winpty", "xvfb-run", "run0", "unshare":
		return wrapper{}, true
	case "exec", "nice", "ionice", "stdbuf", "caffeinate":
		return wrapper{valued: "-a -n -c -o -e --adjustment"}, true
	case "sshpass":
		return wrapper{valued: "-p -f"}, true
	case "time", "strace", "ltrace":
		return wrapper{valued: "-o -e -s --format --output"}, true
	case "timeout", "taskset", "chrt", "chroot":
		return wrapper{valued: "-k -s --kill-after --signal", skip: 1}, true
	case "flock":
		return wrapper{valued: "-w -E -c --timeout --command", skip: 1, code: "-c --command"}, true
	case "su", "runuser", "script":
		return wrapper{valued: "-c -s -u --command", skip: 1, code: "-c --command"}, true
	case "watch":
		return wrapper{valued: "-n --interval", joins: true}, true
	case "concurrently", "hyperfine":
		return wrapper{valued: "-n -c -w -r -p --names --warmup --runs --prepare", each: true}, true
	case "entr":
		return wrapper{joins: true}, true
	case "tmux":
		return wrapper{verbs: "new new-session new-window split-window send send-keys run-shell", valued: "-s -t -n -c -L -S -x -y", joins: true}, true
	case "npx", "bunx", "pnpx", "uvx":
		return wrapper{valued: "-p -c --package --call --from --with", code: "-c --call"}, true
	case "dotenv", "env-cmd":
		return wrapper{valued: "-e -f -v -c --file", inert: "-p"}, true
	case "uv", "poetry", "pipenv", "pdm", "conda", "dotenvx", "doppler", "pipx", "mamba", "micromamba", "railway":
		return wrapper{verbs: "run", valued: "-n -f -p --name --with --python --env-file --project --config"}, true
	case "bundle", "npm", "pnpm", "yarn", "bun", "rbenv", "pyenv", "asdf":
		return wrapper{verbs: "exec dlx x", valued: "-p -C -c --package --filter --call", code: "-c --call"}, true
	case "heroku":
		return wrapper{verbs: "run", valued: "-a -r --app", joins: true, remote: true}, true
	case "direnv":
		return wrapper{verbs: "exec", skip: 1}, true
	case "ssh":
		return wrapper{valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w", skip: 1, joins: true, remote: true}, true
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return wrapper{verbs: "exec run", valued: containerOptions, skip: 1, remote: true}, true
	case "kubectl", "oc":
		return wrapper{verbs: "exec rsh", valued: "-c -n --container --namespace --context --kubeconfig", skip: 1, remote: true}, true
	}
	return wrapper{}, false
}

// unwrap walks what a wrapper runs, and reports whether that replaces cmd.
func (w *walker) unwrap(cmd *Command, f frame) bool {
	if cmd.Is("xargs parallel") {
		return w.xargs(cmd, f)
	}
	spec, ok := wrapperOf(cmd.Program)
	if !ok {
		return false
	}
	flags, ok := spec.split(cmd.Args)
	if !ok || flags.Has(spec.inert) || cmd.Is("dotenv") && Among(flags.Operand(0), "list get set unset") {
		return false
	}
	if dirs := flags.Values(spec.chdir); len(dirs) > 0 {
		cmd.Dir, f = f.dir, f.subshell()
		f.dir = cmd.folder(dirs[0])
	}
	start := f.dir
	if spec.remote {
		f = f.subshell()
		f.dir, f.remote = "", true
	}
	if spec.valued == containerOptions {
		f = enterContainer(cmd, flags, start, f)
		flags.Operands = append(flags.Values("--entrypoint"), flags.Operands...)
	}
	words, env := assignments(flags.Operands, cmd.Env)
	isFedShell := cmd.Is("ssh su") && (f.in.Text != nil || len(f.in.From) > 0)
	isRootShell := cmd.Is("sudo doas") && flags.Has("-s -i --shell --login")
	switch code := flags.Values(spec.code); {
	case spec.each && len(words) > 0:
		words = byShell(join(flags.Operands, "\n"))
	case cmd.Is("tmux") && len(words) > 0:
		words = byShell(join(slices.DeleteFunc(slices.Clone(words), func(key Word) bool { return Among(key.Text, "Enter C-m") }), " "))
	case spec.joins && len(words) > 0 || len(code) > 0:
		words = byShell(join(append(code, words...), " "))
	case len(words) == 0 && (isFedShell || isRootShell):
		words = []Word{{Text: "sh", implied: true}}
	}
	if len(words) > 0 {
		// A team's rule may name the wrapper, as in "kubectl exec".
		f.wrappers = append(slices.Clip(f.wrappers), cmd)
	}
	w.run(words, env, f)
	return len(words) > 0
}

// split returns the wrapper's options, with the wrapped command as the operands.
func (spec wrapper) split(args []Word) (Flags, bool) {
	flags := LeadingFlags(args, spec.valued)
	next := func() {
		rest := LeadingFlags(flags.From(1), spec.valued)
		flags.Options, flags.Operands = append(flags.Options, rest.Options...), rest.Operands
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
		env, words = append(slices.Clip(env), Assignment{Name: name, Value: words[0].With(value)}), words[1:]
	}
	return words, env
}
