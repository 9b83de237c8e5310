package secrets

import (
	"regexp"
	"slices"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/credential"
	"playbook/internal/fsutil"
)

const sampleValue = "q7Zx9wKp2mVt4bNc"

func (g *guard) sed(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "-e -f --expression --file")
	if flags.Has("-i --in-place") {
		return nil
	}
	script, files := program(flags, "-e -f --expression --file")
	in := g.input(cmd, files)
	if in == nil || script == "$=" || in.isMaskedBy(script, flags.Has("-E -r"), flags.Has("-n --quiet")) {
		return nil
	}
	if flags.Has("-n --quiet") {
		return in.picked()
	}
	return in
}

// isMaskedBy tries a script's s commands on lines like the leak's, and reports whether the values are gone.
// With onlyChanged, the lines that no command changes are not printed.
func (l *leak) isMaskedBy(script string, extended, onlyChanged bool) bool {
	const longestScript = 4096
	if isKeyFile(l.name) || len(script) > longestScript {
		return false
	}
	lines, all := l.samples()
	before := slices.Clone(lines)
	for command := range strings.SplitSeq(script, ";") {
		substitute(lines, strings.TrimSpace(command), extended)
	}
	var masked, shown int
	for i, line := range lines {
		switch {
		case !strings.Contains(line, sampleValue[8:12]):
			masked++
		case line != before[i] && onlyChanged:
			return false
		case !onlyChanged:
			shown++
		}
	}
	return masked > 0 && (shown == 0 || !all)
}

// samples returns lines like the leak's, with a made-up value, and whether it is known to hold them all.
func (l *leak) samples() (lines []string, all bool) {
	const url = "postgres://app:" + sampleValue + "@db/app"
	switch {
	case l.source == variable && (strings.HasSuffix(l.name, "URL") || strings.HasSuffix(l.name, "URI")):
		return []string{url}, true
	case !l.isTable():
		return []string{sampleValue, "API_KEY=" + sampleValue}, false
	case l.source == secretFile && !l.single:
		for line := range strings.Lines(fsutil.ReadStart(l.name)) {
			name, value, _ := strings.Cut(line, "=")
			if !credential.SecretName(name) || len(lines) > 100 {
				continue
			}
			if strings.Contains(value, "://") {
				lines = append(lines, name+"="+url)
			} else {
				lines = append(lines, name+"="+sampleValue)
			}
		}
	}
	if len(lines) > 0 {
		return lines, true
	}
	return []string{"API_KEY=" + sampleValue, "DB_PASSWORD=" + sampleValue, "AUTH_TOKEN=" + sampleValue,
		"JWT_SECRET=" + sampleValue, "password: " + sampleValue, "DATABASE_URL=" + url}, false
}

// substitute applies an s command to each line. Any other command changes nothing.
func substitute(lines []string, command string, extended bool) {
	if len(command) < 2 || command[0] != 's' {
		return
	}
	delimiter := command[1:2]
	parts := strings.Split(strings.ReplaceAll(command[2:], `\`+delimiter, "\x01"), delimiter)
	if len(parts) != 3 {
		return
	}
	source := strings.ReplaceAll(parts[0], "\x01", regexp.QuoteMeta(delimiter))
	pattern, err := shell.Compile(shell.GoSyntax(source, extended))
	if err != nil {
		return
	}
	groups := strings.NewReplacer(`\1`, "${1}", `\2`, "${2}", `\3`, "${3}", "$1", "${1}", "$2", "${2}", "&", "${0}")
	replacement := groups.Replace(parts[1])
	for i, line := range lines {
		if len(line)+len(replacement) < 1024 {
			lines[i] = pattern.ReplaceAllString(line, replacement)
		}
	}
}
