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
	case "builtin", "nohup", "setsid", "busybox", "unbuffer", "chronic", "noglob", "fakeroot", "cross-env", "pkexec":
		return wrapper{}, true
	case "exec", "nice", "ionice", "stdbuf", "caffeinate":
		return wrapper{valued: "-a -n -c -o -e --adjustment"}, true
	case "time", "strace", "ltrace":
		return wrapper{valued: "-o -e -s --format --output"}, true
	case "timeout", "taskset", "chrt":
		return wrapper{valued: "-k -s --kill-after --signal", skip: 1}, true
	case "flock":
		return wrapper{valued: "-w -E -c --timeout --command", skip: 1, code: "-c --command"}, true
	case "su", "runuser", "script":
		return wrapper{valued: "-c -s -u --command", skip: 1, code: "-c --command"}, true
	case "watch":
		return wrapper{valued: "-n --interval", joins: true}, true
	case "npx", "bunx", "pnpx", "uvx":
		return wrapper{valued: "-p -c --package --call --from --with", code: "-c --call"}, true
	case "dotenv", "env-cmd":
		return wrapper{valued: "-e -f -v -c --file", inert: "-p"}, true
	case "uv", "poetry", "pipenv", "pdm", "conda", "dotenvx", "doppler":
		return wrapper{verbs: "run", valued: "-n -f -p --name --with --python --env-file --project --config"}, true
	case "bundle", "npm", "pnpm", "yarn":
		return wrapper{verbs: "exec dlx", valued: "-p --package"}, true
	case "direnv":
		return wrapper{verbs: "exec", skip: 1}, true
	case "ssh":
		return wrapper{valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w", skip: 1, joins: true, remote: true}, true
	case "docker", "podman", "docker-compose", "kubectl", "oc":
		return wrapper{verbs: "exec", valued: "-e -u -w -c -n -f -p --env --user --workdir --env-file --container --namespace --context", skip: 1, remote: true}, true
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
	if !ok || flags.Has(spec.inert) {
		return false
	}
	if dirs := flags.Values(spec.chdir); len(dirs) > 0 {
		cmd.Dir, f = f.dir, f.subshell()
		f.dir = cmd.folder(dirs[0])
	}
	if spec.remote {
		f = f.subshell()
		f.dir, f.remote = "", true
	}
	words, env := assignments(flags.Operands, cmd.Env)
	code := flags.Values(spec.code)
	if spec.joins && len(words) > 0 || len(code) > 0 {
		words = []Word{{Text: "sh"}, {Text: "-c"}, join(append(code, words...), " ")}
	}
	if len(words) == 0 && (cmd.Is("ssh su") && f.in.Text != nil || cmd.Is("sudo") && flags.Has("-s -i")) {
		words = []Word{{Text: "sh"}}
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

func (w *walker) xargs(cmd *Command, f frame) bool {
	flags := LeadingFlags(cmd.Args, "-a -d -E -I -J -j -L -n -P -s --arg-file --delimiter --max-args --max-procs --jobs")
	words := flags.Operands
	if len(words) == 0 {
		return false
	}
	cmd.In = f.in
	items := splitFields([]Word{cmd.Stdin()})
	if i := slices.Index(Texts(words), ":::"); i >= 0 {
		words, items = words[:i], words[i+1:]
	}
	marker := flags.Value("-I -J")
	if flags.Has("-i --replace") || cmd.Is("parallel") && slices.Contains(Texts(words), "{}") {
		marker = "{}"
	}
	f.in = Input{}
	if marker == "" {
		w.run(slices.Concat(words, items), cmd.Env, f)
		return true
	}
	for _, item := range items {
		w.run(w.substitute(words, marker, item), cmd.Env, f)
	}
	return true
}

func (w *walker) substitute(words []Word, marker string, item Word) []Word {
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
