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
	query := g.call.Query
	if !query.ShowsLines {
		return nil
	}
	// The tool's case and context options are not known here, so assume the wider ones.
	s := search{pattern: "(?i)" + query.Pattern, skipsIgnored: true, includeBeatsIgnore: true}
	s.addGlobs(strings.Fields(query.Glob))
	path := cmp.Or(g.call.Path, g.call.Dir)
	return cmp.Or(g.file(path), g.tree(path, s))
}

// addGlobs takes patterns as ripgrep does: "!" excludes, and one pair of braces lists choices.
func (s *search) addGlobs(globs []string) {
	for _, glob := range globs {
		glob, excludes := strings.CutPrefix(glob, "!")
		glob = strings.TrimPrefix(strings.TrimSuffix(glob, "/**"), "**/")
		list := &s.include
		if excludes {
			list = &s.exclude
		}
		if !strings.Contains(glob, "{") {
			*list = append(*list, strings.Split(glob, ",")...)
			continue
		}
		before, rest, _ := strings.Cut(glob, "{")
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			*list = append(*list, before+choice+after)
		}
	}
}

// ripgreps are the searchers that go through a whole folder by default, and skip hidden and ignored files.
const ripgreps = "rg ag ack"

// grepFlags also reports whether the search prints only names, counts or nothing.
func grepFlags(cmd *shell.Command, args []shell.Word) (flags shell.Flags, isQuiet bool) {
	valued := `-e -f -m -A -B -C -d --regexp --file --max-count --context --after-context --before-context
		--include --exclude --exclude-dir`
	quiet := `-q -c -l --quiet --silent --count --count-matches --files-with-matches --files-without-match
		--files --name-only`
	if cmd.Is(ripgreps) {
		valued += " -g -t -T -r -j -M --glob --iglob --type --type-not --replace --max-depth --color --sort"
	} else {
		quiet += " -L"
	}
	flags = shell.ParseFlags(args, valued)
	return flags, flags.Has(quiet)
}

func (g *guard) grep(cmd *shell.Command, args []shell.Word) *leak {
	flags, isQuiet := grepFlags(cmd, args)
	patterns := shell.Texts(flags.Values("-e --regexp"))
	files := flags.Operands
	if !flags.Has("-e -f --regexp --file") {
		patterns = []string{flags.Operand(0)}
		files = flags.From(1)
	}
	s := newSearch(cmd, flags, patterns)
	recursive := cmd.Is("git "+ripgreps) || flags.Has("-r -R --recursive --dereference-recursive")
	if recursive && flags.Has("-l --files-with-matches") && cmd.Out.Sink != shell.Shown {
		g.matched[cmd] = g.trees(cmd, files, s)
	}
	if isQuiet {
		return nil
	}
	in := g.searched(cmd, files, s, recursive)
	if in == nil || s.inverted || s.context {
		return in
	}
	isOneFile := in.source == secretFile && len(files) == 1 && !files[0].Glob
	switch {
	case isOneFile && s.printsOnlySettings(cmd.Path(files[0])),
		flags.Has("-o --only-matching") && in.isTable() && s.stopsAtName(),
		in.source == environment && s.picksHarmlessNames(patterns):
		return nil
	}
	return in.picked()
}

// searched returns the secret in what a grep reads: its files, its standard input or the folders that it goes through.
func (g *guard) searched(cmd *shell.Command, files []shell.Word, s search, recursive bool) *leak {
	isExcluded := func(file shell.Word) bool { return s.excludes(file.Text) }
	in := g.input(cmd, slices.DeleteFunc(slices.Clone(files), isExcluded))
	if in == nil {
		hasStdin := len(cmd.In.From) > 0 || cmd.In.File != nil || cmd.In.Text != nil
		filtersStdin := cmd.Is(ripgreps) && len(files) == 0 && hasStdin
		if recursive && !filtersStdin {
			return g.trees(cmd, files, s)
		}
		return nil
	}
	isHandedFiles := len(files) == 1 && files[0].Text == shell.Unknown && !files[0].Pipe
	if isHandedFiles && filepath.IsAbs(in.name) && !g.anyMatch(cmd.Files(files[0]), s) {
		return nil // find or xargs handed it every file, and the secret ones have no match
	}
	return in
}

func newSearch(cmd *shell.Command, flags shell.Flags, patterns []string) search {
	s := search{
		inverted:     flags.Has("-v --invert-match"),
		context:      flags.Has("-A -B -C --context --after-context --before-context"),
		include:      shell.Texts(flags.Values("--include")),
		exclude:      shell.Texts(flags.Values("--exclude --exclude-dir")),
		skipsIgnored: cmd.Is("git") && !flags.Has("--no-index --no-exclude-standard"),
	}
	if cmd.Is(ripgreps) {
		isUnrestricted := len(flags.Values("-u --unrestricted")) >= 2 || cmd.Is("ag") && flags.Has("-u")
		s.skipsHidden = !isUnrestricted && !flags.Has("--hidden -.")
		s.skipsIgnored = !flags.Has("-u --unrestricted --no-ignore[-vcs]")
		s.includeBeatsIgnore = true
		s.addGlobs(shell.Texts(flags.Values("-g --glob --iglob")))
		for _, kind := range flags.Values("-t --type") {
			s.include = append(s.include, "*."+kind.Text)
		}
	}
	extended := cmd.Is("egrep "+ripgreps) || flags.Has("-E -P --extended-regexp --perl-regexp")
	var alternatives []string
	for _, pattern := range patterns {
		if cmd.Is("fgrep") || flags.Has("-F --fixed-strings") {
			alternatives = append(alternatives, regexp.QuoteMeta(pattern))
		} else {
			alternatives = append(alternatives, shell.GoSyntax(pattern, extended))
		}
	}
	s.pattern = cmp.Or(strings.Join(alternatives, "|"), "^")
	if flags.Has("-w --word-regexp") {
		s.pattern = `\b(?:` + s.pattern + `)\b`
	}
	if flags.Has("-i --ignore-case") || cmd.Is(ripgreps) && flags.Has("-S --smart-case") {
		s.pattern = "(?i)" + s.pattern
	}
	return s
}

// stopsAtName reports whether grep -o would print only the name in NAME=value.
func (s search) stopsAtName() bool {
	source, looksAhead := strings.CutSuffix(s.pattern, "(?==)")
	pattern, err := shell.Compile(source)
	if err != nil {
		return false
	}
	if literal, complete := pattern.LiteralPrefix(); complete && literal != "" {
		return true
	}
	anchored := strings.HasPrefix(strings.TrimPrefix(source, "(?i)"), "^") || strings.HasSuffix(source, "=")
	_, afterEquals, _ := strings.Cut(strings.ReplaceAll(source, "[^=", "[^"), "=")
	reachesValue := afterEquals != "" || strings.Contains(source, ".") ||
		strings.Contains(pattern.FindString("API_KEY=VALUE"), "=V")
	return (anchored || looksAhead) && !reachesValue
}

// usualSecrets are variables that the agent's shell may have, though the hook's own environment does not.
const usualSecrets = `API_KEY SECRET_KEY ACCESS_TOKEN AUTH_TOKEN DB_PASSWORD PGPASSWORD PASSWD PASSPHRASE CREDENTIALS
	PRIVATE_KEY DATABASE_URL REDIS_URL MONGODB_URI POSTGRES_PASSWORD MYSQL_PASSWORD SMTP_PASSWORD JWT_SECRET
	CLIENT_SECRET AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AZURE_CLIENT_SECRET GOOGLE_API_KEY GITHUB_TOKEN GH_TOKEN
	GITLAB_TOKEN NPM_TOKEN OPENAI_API_KEY ANTHROPIC_API_KEY GEMINI_API_KEY HF_TOKEN STRIPE_SECRET_KEY SLACK_BOT_TOKEN
	TWILIO_AUTH_TOKEN SENDGRID_API_KEY SENTRY_DSN SUPABASE_SERVICE_KEY VAULT_TOKEN CLOUDFLARE_API_TOKEN`

// picksHarmlessNames reports whether a filter on the environment asks for names that hold no secret, like PATH.
func (s search) picksHarmlessNames(patterns []string) bool {
	pattern, err := shell.Compile(s.pattern)
	if err != nil || strings.Contains(s.pattern, shell.Unknown) {
		return false
	}
	secrets := strings.Fields(usualSecrets)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); credential.SecretName(name) {
			secrets = append(secrets, name)
		}
	}
	picksSecret := slices.ContainsFunc(secrets, func(name string) bool { return pattern.MatchString(name + "=") })
	isSeparator := func(char rune) bool { return strings.ContainsRune(" |()^=", char) }
	return !picksSecret && variables(strings.FieldsFunc(strings.Join(patterns, " "), isSeparator)...) == nil
}
