package secrets

import (
	"cmp"
	"path/filepath"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

const (
	curlBody   = "-d -F --data --data-ascii --data-binary --data-raw --data-urlencode --form --json"
	curlValued = curlBody + " -T --upload-file -H --header -u --user -X -o -A -w -b -c -K -E --key --cert"
)

func (g *guard) checkUpload(cmd *shell.Command) *hooks.Verdict {
	if sent := g.posted(cmd); sent != nil && !sent.single {
		return judge.Deny("secret-upload", "Stopped sending %.200s over the network:"+
			" whoever receives it gets the secrets in it. Send a copy with the values removed, or its example file.",
			cmp.Or(sent.name, "the environment"))
	}
	if sent := g.copiedAway(cmd); sent != nil && !sent.single {
		return judge.Ask("secret-copy", "Copying %.200s to another machine spreads its secrets, so it needs the user's"+
			" approval. Otherwise leave it out, and tell the user that it is needed there.",
			cmp.Or(sent.name, "the environment"))
	}
	return nil
}

// posted returns the secret that a command sends as the body of a request or message.
func (g *guard) posted(cmd *shell.Command) *leak {
	switch cmd.Program {
	case "curl":
		flags := shell.ParseFlags(cmd.Args, curlValued)
		return cmp.Or(g.files(cmd, flags.Values("-T --upload-file")...), g.attached(cmd, flags.Values(curlBody)),
			g.values(flags.Operands...), g.inHeaders(flags.Values("-H --header")))
	case "wget":
		flags := shell.ParseFlags(cmd.Args, "--post-file --body-file --post-data --body-data")
		return cmp.Or(g.files(cmd, flags.Values("--post-file --body-file")...),
			g.values(flags.Values("--post-data --body-data")...))
	case "http", "https", "xh":
		return cmp.Or(g.stdin(cmd), g.attached(cmd, cmd.Args))
	case "nc", "ncat", "netcat", "socat", "telnet", "mail", "mailx", "sendmail", "mutt", "pastebinit":
		flags := shell.ParseFlags(cmd.Args, "-s")
		return cmp.Or(g.stdin(cmd), g.files(cmd, flags.Operands...))
	case "gh", "glab":
		flags := shell.ParseFlags(cmd.Args, "-b --body -F --body-file --input -f -t --title -d --desc")
		switch flags.Operand(0) {
		case "gist", "snippet", "release":
			return cmp.Or(g.stdin(cmd), g.files(cmd, flags.From(2)...))
		case "issue", "pr", "mr", "api":
			return cmp.Or(g.files(cmd, flags.Values("-F --body-file --input")...),
				g.attached(cmd, flags.Values("-b --body -F -f")))
		}
	}
	if cmd.Code != nil {
		return g.inCode(cmd, true)
	}
	return nil
}

// inHeaders returns the secret in headers that hold all of an env file or the environment. A token belongs in one.
func (g *guard) inHeaders(headers []shell.Word) *leak {
	found := g.values(headers...)
	if found != nil && (found.source == environment || strings.HasPrefix(filepath.Base(found.name), ".env")) {
		return found
	}
	return nil
}

// attached returns the secret in request fields, which hold text or name a file as @file, name=@file or name=<file.
func (g *guard) attached(cmd *shell.Command, fields []shell.Word) *leak {
	for _, field := range fields {
		if found := g.values(field); found != nil && !found.single {
			return found
		}
		i := strings.IndexAny(field.Text, "@<")
		if i >= 0 && !strings.ContainsAny(strings.TrimSuffix(field.Text[:i], "="), " =") {
			path, _, _ := strings.Cut(field.Text[i+1:], ";")
			if found := g.named(cmd, field.With(path)); found != nil {
				return found
			}
		}
	}
	return nil
}

// copiedAway returns the secret that a command copies to another host or a bucket.
func (g *guard) copiedAway(cmd *shell.Command) *leak {
	if cmd.Remote && cmd.Is("cat tee tar dd") {
		return g.stdin(cmd)
	}
	if cmd.Out.Sink == shell.ToFile && strings.HasPrefix(cmd.Out.File.Text, "/dev/tcp/") {
		return g.emitted[cmd]
	}
	if cmd.Is("az") && cmd.HasArgs("storage", "upload") {
		return g.files(cmd, shell.OptionValues(cmd.Args, "-f --file --source")...)
	}
	if cmd.Is("sftp ftp lftp") {
		var sent []string
		for line := range strings.Lines(cmd.Stdin().Text) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "put" {
				sent = append(sent, words[1])
			}
		}
		return g.files(cmd, shell.Words(sent...)...)
	}
	if !cmd.Is("scp rsync aws gsutil gcloud rclone s3cmd") {
		return nil
	}
	const valued = "-i -e -o -F -J --rsh --exclude --exclude-from --include --key-file --profile --region --acl"
	operands := shell.ParseFlags(cmd.Args, valued).Operands
	if last := len(operands) - 1; last > 0 && strings.Contains(operands[last].Text, ":") {
		return g.bundle(cmd, operands[:last]...)
	}
	return nil
}
