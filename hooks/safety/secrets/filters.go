package secrets

import (
	"path/filepath"
	"regexp"
	"strings"

	"playbook/hooks/shell"
)

// picked is the leak that is left once a filter has chosen a field or some lines.
func (l *leak) picked() *leak {
	if l == nil {
		return nil
	}
	part := *l
	part.single = true
	return &part
}

// isTable reports whether the leak is lines of NAME=value, whose names are harmless.
func (l *leak) isTable() bool { return l != nil && l.source != variable && l.source != tokenCommand }

func (g *guard) cut(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "-d -f -c -b --delimiter --fields --characters")
	in := g.input(cmd, flags.Operands)
	fields := flags.Value("-f --fields")
	firstFieldOnly := fields == "1" && !flags.Has("--complement")
	switch {
	case in.isTable() && firstFieldOnly && in.namesEndAt(flags.Value("-d --delimiter"), cmd):
		return nil
	case !in.isTable() && shell.Among(flags.Value("-c --characters"), "1-4 -4 1-6 1-8 -8"):
		return nil
	case fields != "" && !strings.HasPrefix(fields, "1"):
		return in.picked()
	}
	return in
}

// namesEndAt reports whether all that comes before delimiter, in the lines that reach filter, is a name.
func (l *leak) namesEndAt(delimiter string, filter *shell.Command) bool {
	if from := filter.In.From; delimiter == ":" && len(from) == 1 && from[0].Is("grep egrep rg git") {
		if from[0].HasArgs("-n") || from[0].HasArgs("-H") || l.source == searchResult {
			return true // a line's number or file comes first
		}
	}
	switch name := filepath.Base(l.name); {
	case isKeyFile(l.name), shell.Among(name, ".netrc _netrc .git-credentials .vault-token token"):
		return false
	case shell.Among(name, ".pgpass .htpasswd shadow gshadow config kubeconfig"),
		shell.Among(filepath.Ext(name), ".json .yml .yaml"):
		return delimiter == ":"
	}
	return delimiter == "="
}

// isKeyFile reports whether a file is all secret, with no names to pick out.
func isKeyFile(path string) bool { return shell.MatchAny(path, "*.pem", "*.key", "*/id_*") }

// program splits the arguments of sed, awk or jq into the script and the files.
func program(flags shell.Flags, option string) (script string, files []shell.Word) {
	if flags.Has(option) {
		return shell.Joined(flags.Values(option), ";"), flags.Operands
	}
	return flags.Operand(0), flags.From(1)
}

func (g *guard) awk(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "-F -v -f -i")
	script, files := program(flags, "-f")
	if _, index, ok := strings.Cut(script, "ENVIRON["); ok && strings.Contains(script, "print") {
		if name, quoted := strings.CutPrefix(index, `"`); quoted {
			name, _, _ = strings.Cut(name, `"`)
			return variables(name)
		}
		return &leak{source: environment}
	}
	in := g.input(cmd, files)
	if in == nil || flags.Value("-i") == "inplace" {
		return nil
	}
	splitsAtEquals := strings.Contains(flags.Value("-F"), "=") || strings.Contains(script, `FS="="`)
	if !isKeyFile(in.name) && awkHidesValues(script, splitsAtEquals && in.namesEndAt("=", cmd)) {
		return nil
	}
	if !strings.HasPrefix(script, "{") && script != "1" { // it chooses lines
		return in.picked()
	}
	return in
}

// awkHidesValues reports whether an awk script overwrites the values in NAME=value lines, or never prints them.
func awkHidesValues(script string, firstFieldIsName bool) bool {
	masks := shell.Match("*sub(/=.[*+]*/,*", script) || strings.Contains(strings.ReplaceAll(script, " ", ""), `{$2="`)
	if masks && !strings.Contains(script, "&") {
		return true
	}
	// What it prints is in its actions, less lengths and comparisons.
	_, actions, hasAction := strings.Cut(script, "{")
	actions = regexp.MustCompile(`length\([^)]*\)|\$\d+ *(==|!=|!?~|\?)|if *\(!?\$\d+\)`).ReplaceAllString(actions, "")
	valueField := `\$[^ ]`
	if firstFieldIsName {
		valueField = `\$[^1]`
	}
	const wholeLine = `print *($|[;}])|} *1`
	return hasAction && !regexp.MustCompile(valueField+"|"+wholeLine).MatchString(actions)
}

// harmlessFields are those of a credentials file that hold no secret.
const harmlessFields = `name type project_id client_email email username account expiration expiresat expireson region
	credsstore current-context "current-context" server`

func (g *guard) jq(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "-o -p -f --indent")
	if shell.Among(flags.Operand(0), "e eval") {
		flags.Operands = flags.From(1)
	}
	filter, files := program(flags, "-f")
	if shell.Among(filter, "env $ENV") {
		return &leak{source: environment}
	}
	if scope, name, _ := strings.Cut(filter, "."); shell.Among(scope, "env $ENV") {
		return variables(name)
	}
	last := strings.TrimSpace(filter[strings.LastIndexByte(filter, '|')+1:])
	showsShape := shell.Among(strings.TrimSuffix(last, "[]"), "keys keys_unsorted length type empty")
	if flags.Has("-i --inplace") || showsShape || strings.HasPrefix(last, "has(") {
		return nil
	}
	in := g.input(cmd, files)
	if in == nil && flags.Has("--rawfile --slurpfile") {
		return g.files(cmd, flags.Operands...)
	}
	if in == nil && flags.Has("--arg") {
		return g.values(cmd.Args...)
	}
	field := strings.ToLower(last[strings.LastIndexByte(last, '.')+1:])
	if shell.Among(field, harmlessFields) {
		return nil
	}
	return in.picked()
}
