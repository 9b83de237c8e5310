package secrets

import (
	"cmp"
	"os"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

// printers write what they read, from files or standard input, in a form that gives it away.
const printers = `cat tac nl head tail less more most bat batcat view vi vim nvim nano strings xxd od hexdump hd base64
	base32 basenc sort uniq shuf rev fold fmt column paste join comm pr expand unexpand diff sdiff colordiff delta iconv
	zcat zless pv look pygmentize glow sqlite3 plutil xmllint ccat lolcat mdcat uuencode zmore bzcat xzcat zstdcat
	numfmt tsort col ul`

// output returns the secret, if any, that a command writes to its standard output.
func (g *guard) output(cmd *shell.Command) *leak {
	switch cmd.Program {
	case "echo", "printf", "print":
		if cmd.Arg(0).Is("-v") {
			return nil
		}
		return g.values(cmd.Args...)
	case "envsubst":
		return cmp.Or(g.stdin(cmd), substituted(cmd.Stdin().Text))
	case "gpg", "gpg2", "age":
		return cmp.Or(printsToken(cmd), g.decrypted(cmd))
	case "tr", "tee", "xargs", "read", "mapfile", "readarray", "dos2unix", "ts", "fzf", "ansi2txt":
		return g.stdin(cmd)
	case "sponge":
		if len(cmd.Args) == 0 {
			return g.stdin(cmd)
		}
	case "env", "printenv", "set", "export", "declare", "typeset":
		return dumped(cmd)
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		return g.grep(cmd, cmd.Args)
	case "cut":
		return g.cut(cmd)
	case "sed":
		return g.sed(cmd)
	case "awk", "mawk", "nawk":
		return g.awk(cmd)
	case "jq", "yq", "gojq", "jaq", "tomlq":
		return g.jq(cmd)
	case "launchctl", "dotenv", "dotenvx":
		return cmp.Or(printsToken(cmd), lookedUp(cmd))
	case "git":
		return cmp.Or(g.gitOutput(cmd), printsToken(cmd))
	case "dd", "cp", "tar", "unzip", "docker", "cmp", "ed", "zip", "gzip", "bzip2", "xz", "openssl", "curl":
		return g.converted(cmd)
	}
	if cmd.Is(printers) {
		return g.printed(cmd)
	}
	if cmd.Language() != "" {
		return g.interpreted(cmd)
	}
	return printsToken(cmd)
}

func (g *guard) printed(cmd *shell.Command) *leak {
	valued := ""
	switch cmd.Program {
	case "head", "tail":
		valued = "-n -c --lines --bytes"
	case "sort", "iconv", "shuf":
		valued = "-o -k -t -f --output"
	case "diff":
		valued = "-x --exclude -U"
	case "base64":
		valued = "-w -b -o"
	case "column", "paste", "xxd", "od", "fold":
		valued = "-d -s -w -l -A"
	}
	flags := shell.ParseFlags(cmd.Args, valued)
	switch {
	case cmd.Is("diff") && flags.Has("-q --brief"),
		cmd.Is("sort iconv shuf base64") && flags.Has("-o --output"),
		cmd.Is("head tail") && shell.Among(flags.Value("-c --bytes"), "1 2 3 4 5 6 7 8"):
		return nil
	}
	in := g.input(cmd, flags.Operands)
	oneLine := flags.Has("-1") && len(flags.Options) == 1 || flags.Value("-n") == "1"
	if cmd.Is("head") && oneLine && in.startsWithLabel() {
		return nil
	}
	return in
}

// startsWithLabel reports whether the leak is a key file whose first line only names the kind of key.
func (l *leak) startsWithLabel() bool {
	if l == nil || !isKeyFile(l.name) {
		return false
	}
	first, _, _ := strings.Cut(fsutil.ReadStart(l.name), "\n")
	return first == "" || shell.Match("-----BEGIN *-----", strings.TrimSpace(first)) && len(first) < 50
}

// substituted returns the first secret variable that envsubst would fill into a template.
func substituted(template string) (found *leak) {
	os.Expand(template, func(name string) string {
		if name != "*" {
			found = cmp.Or(found, variables(name))
		}
		return ""
	})
	return found
}

// lookedUp returns the secret that a tool prints by name, as in "dotenvx get NAME".
func lookedUp(cmd *shell.Command) *leak {
	if len(cmd.Args) == 2 && cmd.Args[0].Is("get getenv -p") {
		return variables(cmd.Args[1].Text)
	}
	if cmd.LastArg().Is("get") {
		return &leak{source: environment}
	}
	return nil
}

// dumped returns the secret that env, set, export and their kin print.
func dumped(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "-u --unset")
	switch {
	case cmd.HasNoSecrets(), cmd.Is("set") && len(cmd.Args) > 0,
		cmd.Is("env") && flags.Has("-i --ignore-environment"), flags.Has("-f -F -n"):
		return nil
	case cmd.Is("env"), len(flags.Operands) == 0 && (len(cmd.Env) == 0 || cmd.Is("printenv")):
		return &leak{source: environment}
	case cmd.Is("printenv"), flags.Has("-p"):
		return variables(shell.Texts(flags.Operands)...)
	}
	return nil
}

// traced returns the secret that set -x or curl -v would echo on standard error.
func (g *guard) traced(cmd *shell.Command) *leak {
	switch {
	case cmd.Traced && cmd.Is("source . "+shell.Shells):
		return g.files(cmd, cmd.Args...)
	case cmd.Traced:
		return g.values(cmd.Args...)
	case cmd.Is("curl") && cmd.Out.Sink == shell.Shown:
		if flags := shell.ParseFlags(cmd.Args, curlValued); flags.Has("-v --verbose") {
			return g.values(flags.Values("-H --header -u --user")...)
		}
	}
	return nil
}
