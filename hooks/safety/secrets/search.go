package secrets

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/credential"
)

// search is a content search, by grep or by a harness's own tool.
type search struct {
	pattern            string // in package regexp's syntax
	inverted, context  bool
	include, exclude   []string
	skipsHidden        bool
	skipsIgnored       bool
	includeBeatsIgnore bool
}

func (g *guard) searchTool() *leak {
	query, path := g.call.Query, cmp.Or(g.call.Path, g.call.Dir)
	if !query.ShowsLines {
		return nil
	}
	// The tool's case and context options are not known here, so assume the wider ones.
	s := search{pattern: "(?i)" + query.Pattern, skipsIgnored: true, includeBeatsIgnore: true}
	s.addGlobs(strings.Fields(query.Glob))
	return cmp.Or(g.file(path), g.tree(path, s))
}

func (s *search) addGlobs(globs []string) {
	for _, glob := range globs {
		list := &s.include
		if strings.HasPrefix(glob, "!") {
			list, glob = &s.exclude, glob[1:]
		}
		before, rest, braced := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(glob, "/**"), "**/"), "{")
		choices, after, _ := strings.Cut(rest, "}")
		if !braced {
			before, choices = "", before
		}
		for choice := range strings.SplitSeq(choices, ",") {
			*list = append(*list, before+choice+after)
		}
	}
}

func (g *guard) grep(cmd *shell.Command, args []shell.Word) *leak {
	isRipgrep := cmd.Is("rg ag ack")
	valued := "-e -f -m -A -B -C -d --regexp --file --max-count --context --after-context --before-context --include --exclude --exclude-dir"
	quiet := "-q -c -l --quiet --silent --count --count-matches --files-with-matches --files-without-match --files --name-only"
	if isRipgrep {
		valued += " -g -t -T -r -j -M --glob --iglob --type --type-not --replace --max-depth --color --sort"
	} else {
		quiet += " -L"
	}
	flags := shell.ParseFlags(args, valued)
	patterns, files := shell.Texts(flags.Values("-e --regexp")), flags.Operands
	if !flags.Has("-e -f --regexp --file") {
		patterns, files = []string{flags.Operand(0)}, flags.From(1)
	}
	listsNames := flags.Has("-l --files-with-matches") && cmd.Out.Sink != shell.Shown
	if flags.Has(quiet) && !listsNames {
		return nil
	}
	s := newSearch(cmd, flags, patterns)
	recursive := cmd.Is("git") || isRipgrep || flags.Has("-r -R --recursive --dereference-recursive")
	if listsNames {
		if recursive {
			g.matched[cmd] = g.trees(cmd, files, s)
		}
		return nil
	}
	in := g.input(cmd, slices.DeleteFunc(slices.Clone(files), func(file shell.Word) bool { return s.excludes(file.Text) }))
	readsStdin := len(cmd.In.From) > 0 || cmd.In.File != nil || cmd.In.Text != nil
	if in == nil && recursive && (!isRipgrep || len(files) > 0 || !readsStdin) {
		in = g.trees(cmd, files, s)
	} else if in != nil && len(files) == 1 && files[0].Text == shell.Unknown && !files[0].Pipe && filepath.IsAbs(in.name) && !g.anyMatch(cmd.Files(files[0]), s) {
		return nil // find or xargs handed it every file, and the secret ones have no match
	}
	switch {
	case in == nil || s.inverted || s.context:
		return in
	case in.source == secretFile && len(files) == 1 && !files[0].Glob && s.printsOnlySettings(cmd.Path(files[0])):
		return nil
	case flags.Has("-o --only-matching") && in.isTable() && s.stopsAtName(), in.source == environment && s.picksHarmlessNames(patterns):
		return nil
	}
	return in.picked()
}

func newSearch(cmd *shell.Command, flags shell.Flags, patterns []string) search {
	isRipgrep := cmd.Is("rg ag ack")
	s := search{
		inverted: flags.Has("-v --invert-match"), context: flags.Has("-A -B -C --context --after-context --before-context"),
		include: shell.Texts(flags.Values("--include")), exclude: shell.Texts(flags.Values("--exclude --exclude-dir")),
		skipsHidden:  isRipgrep && !flags.Has("--hidden -.") && len(flags.Values("-u --unrestricted")) < 2 && (!cmd.Is("ag") || !flags.Has("-u")),
		skipsIgnored: isRipgrep && !flags.Has("-u --unrestricted --no-ignore[-vcs]") || cmd.Is("git") && !flags.Has("--no-index --no-exclude-standard"),
	}
	if isRipgrep {
		s.addGlobs(shell.Texts(flags.Values("-g --glob --iglob")))
		s.includeBeatsIgnore = true
		for _, kind := range flags.Values("-t --type") {
			s.include = append(s.include, "*."+kind.Text)
		}
	}
	var alternatives []string
	for _, pattern := range patterns {
		if cmd.Is("fgrep") || flags.Has("-F --fixed-strings") {
			pattern = regexp.QuoteMeta(pattern)
		} else {
			pattern = shell.GoSyntax(pattern, isRipgrep || cmd.Is("egrep") || flags.Has("-E -P --extended-regexp --perl-regexp"))
		}
		alternatives = append(alternatives, pattern)
	}
	s.pattern = cmp.Or(strings.Join(alternatives, "|"), "^")
	if flags.Has("-w --word-regexp") {
		s.pattern = `\b(?:` + s.pattern + `)\b`
	}
	if flags.Has("-i --ignore-case") || isRipgrep && flags.Has("-S --smart-case") {
		s.pattern = "(?i)" + s.pattern
	}
	return s
}

// stopsAtName reports whether grep -o would print only the name in NAME=value.
func (s search) stopsAtName() bool {
	source := strings.TrimSuffix(s.pattern, "(?==)")
	pattern, err := shell.Compile(source)
	if err != nil {
		return false
	}
	anchored := strings.HasPrefix(strings.TrimPrefix(source, "(?i)"), "^") || strings.HasSuffix(source, "=") || source != s.pattern
	_, afterEquals, _ := strings.Cut(strings.ReplaceAll(source, "[^=", "[^"), "=")
	literal, complete := pattern.LiteralPrefix()
	return complete && literal != "" || anchored && afterEquals == "" && !strings.Contains(pattern.FindString("API_KEY=VALUE"), "=V") && !strings.Contains(source, ".")
}

// picksHarmlessNames reports whether a filter on the environment asks for names that hold no secret, like PATH.
func (s search) picksHarmlessNames(patterns []string) bool {
	pattern, err := shell.Compile(s.pattern)
	if err != nil {
		return false
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); credential.SecretName(name) && pattern.MatchString(name+"=") {
			return false
		}
	}
	for name := range strings.FieldsSeq("API_KEY SECRET_KEY ACCESS_TOKEN AUTH_TOKEN DB_PASSWORD PGPASSWORD PASSWD PASSPHRASE CREDENTIALS PRIVATE_KEY DATABASE_URL REDIS_URL MONGODB_URI " +
		"POSTGRES_PASSWORD MYSQL_PASSWORD SMTP_PASSWORD JWT_SECRET CLIENT_SECRET AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AZURE_CLIENT_SECRET GOOGLE_API_KEY GITHUB_TOKEN GH_TOKEN GITLAB_TOKEN " +
		"NPM_TOKEN OPENAI_API_KEY ANTHROPIC_API_KEY GEMINI_API_KEY HF_TOKEN STRIPE_SECRET_KEY SLACK_BOT_TOKEN TWILIO_AUTH_TOKEN SENDGRID_API_KEY SENTRY_DSN SUPABASE_SERVICE_KEY VAULT_TOKEN CLOUDFLARE_API_TOKEN") {
		if pattern.MatchString(name + "=") {
			return false
		}
	}
	names := strings.FieldsFunc(strings.Join(patterns, " "), func(r rune) bool { return strings.ContainsRune(" |()^=", r) })
	return variables(names) == nil && !strings.Contains(s.pattern, shell.Unknown)
}
