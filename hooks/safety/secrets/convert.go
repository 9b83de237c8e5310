package secrets

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/shell"
)

// converted covers the programs that print their input only with some arguments.
func (g *guard) converted(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "")
	toStdout := func(files []shell.Word) bool { return shell.Index(files, "- /dev/stdout /dev/stderr /dev/tty") >= 0 }
	switch cmd.Program {
	case "dd":
		if out := cmd.Settings("of"); len(out) == 0 || toStdout(out) {
			return g.input(cmd, cmd.Settings("if"))
		}
	case "cp", "zip":
		if toStdout(flags.Operands) {
			return g.bundle(cmd, flags.Operands...)
		}
	case "cmp":
		if flags.Has("-l -b") {
			return g.files(cmd, flags.Operands...)
		}
	case "ed":
		if strings.Contains(cmd.Stdin().Text+"\n", ",p\n") {
			return g.files(cmd, flags.Operands...)
		}
	case "unzip":
		if flags.Has("-p -c") {
			return g.files(cmd, flags.From(1)...)
		}
	case "docker":
		if _, path, _ := strings.Cut(flags.Operand(1), ":"); flags.Operand(0) == "cp" && flags.Operand(2) == "-" {
			return g.file(path)
		}
		return printsToken(cmd)
	case "tar":
		if flags.Has("-O --to-stdout") || shell.Match("x*O*", flags.Operand(0)) {
			return cmp.Or(g.stdin(cmd), g.files(cmd, flags.Operands...))
		}
		if archive, members := tarParts(cmd); archive.Text == "" || archive.Text == "-" {
			return g.bundle(cmd, members...)
		}
	case "openssl":
		return g.openssl(cmd)
	case "curl":
		return g.curlOutput(cmd)
	default:
		if flags.Has("-c --stdout") || len(flags.Operands) == 0 {
			return g.input(cmd, flags.Operands)
		}
	}
	return nil
}

// tarParts returns the archive that tar creates, and what goes into it.
func tarParts(cmd *shell.Command) (archive shell.Word, members []shell.Word) {
	args := slices.Clone(cmd.Args)
	if len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") {
		args[0].Text = "-" + args[0].Text
	}
	flags := shell.ParseFlags(args, "-f -C -X -T --file --exclude --directory")
	if !flags.Has("-c --create") {
		return archive, nil
	}
	return shell.Word{Text: flags.Value("-f --file")}, flags.Operands
}

func (g *guard) openssl(cmd *shell.Command) *leak {
	readsKey := cmd.Arg(0).Is("rsa ec dsa pkey pkcs8 pkcs12 base64 enc asn1parse") && !cmd.HasAny("-pubin")
	printsKey := cmd.HasAny("-text") || !cmd.HasAny("-noout -pubout -out -nokeys")
	if !readsKey || !printsKey {
		return nil
	}
	if i := shell.Index(cmd.Args, "-in"); i >= 0 {
		return g.files(cmd, cmd.Args[i+1:min(i+2, len(cmd.Args))]...)
	}
	return g.input(cmd, shell.ParseFlags(cmd.Args, "-in -out -noout -text -pubout -pubin -nokeys -text_pub").From(1))
}

func (g *guard) curlOutput(cmd *shell.Command) *leak {
	for _, arg := range cmd.Args {
		if path, ok := strings.CutPrefix(arg.Text, "file://"); ok {
			return g.named(cmd, arg.With(path))
		}
	}
	return nil
}

// decrypted returns the secret file whose encrypted copy a command prints in the clear.
func (g *guard) decrypted(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "-o -i --output --identity --passphrase-file")
	if name := flags.Operand(0); flags.Has("-d --decrypt") && !flags.Has("-o --output") {
		return g.file(strings.TrimSuffix(name, filepath.Ext(name)))
	}
	return nil
}
