package teamrules

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

// A denial is a [permissions] deny rule on commands.
type denial struct {
	written  string
	patterns []string // for shell.Match
}

// checkDenied enforces deny rules on each command that a line would run. A harness matches only the line as typed.
func checkDenied(call *hooks.Call) []hooks.Verdict {
	if call.Action != hooks.Shell || len(call.Policy.DeniedCommands) == 0 {
		return nil
	}
	var onCommands []denial
	for _, written := range call.Policy.DeniedCommands {
		rule := newDenial(written, call.Home)
		if !strings.ContainsAny(written, "|&;<>") {
			onCommands = append(onCommands, rule)
		} else if rule.matches(plain(call.Command, call.Home)) {
			return judge.List(rule.verdict())
		}
	}
	return judge.Commands(call, func(cmd *shell.Command) *hooks.Verdict {
		lines := spellings(cmd)
		for _, wrapper := range cmd.Wrappers {
			lines = append(lines, spellings(wrapper)...)
		}
		for _, rule := range onCommands {
			if slices.ContainsFunc(lines, rule.matches) {
				return rule.verdict()
			}
		}
		return nil
	})
}

// newDenial reads a rule, in which only * is a wildcard. A last " *" or ":*" also matches no arguments at all.
func newDenial(written, home string) denial {
	pattern := strings.NewReplacer("?", "[?]", "[", "[[]").Replace(plain(written, home))
	pattern = strings.TrimPrefix(pattern, "./")
	for _, anyArguments := range []string{" *", ":*"} {
		if start, ok := strings.CutSuffix(pattern, anyArguments); ok {
			return denial{written, []string{start, start + " *"}}
		}
	}
	return denial{written, []string{pattern}}
}

// plain gives shell text the form that a parsed command has: no quotes, single spaces, and the home folder spelled out.
func plain(text, home string) string {
	text = strings.NewReplacer(`"`, "", "'", "", `\`, "", "$HOME", home, " ~", " "+home).Replace(" " + text)
	return strings.Join(strings.Fields(text), " ")
}

func (d denial) matches(line string) bool { return shell.MatchAny(line, d.patterns...) }

func (d denial) verdict() *hooks.Verdict {
	return judge.Deny("denied-command", "Stopped: the permission rules deny `%s`, however it is spelled."+
		" Tell the user what you wanted to run, and why.", d.written)
}

// spellings lists the lines that a rule might have for one command.
func spellings(cmd *shell.Command) []string {
	lines := withEachName(located(cmd, cmd.Name), cmd.Args)
	if _, subcommand, args := cmd.Git(); subcommand != "" {
		lines = append(lines, withEachName("git", append(shell.Words(subcommand), args...))...)
	}
	if len(cmd.Script) > 0 {
		lines = append(lines, withEachName(located(cmd, cmd.Script[0].Text), cmd.Script[1:])...)
	}
	return lines
}

// located puts the working folder before a relative path, so that a cd does not hide a script from a rule on its path.
func located(cmd *shell.Command, program string) string {
	if !strings.Contains(program, "/") {
		return program
	}
	return cmp.Or(filepath.ToSlash(cmd.Path(shell.Word{Text: program})), program)
}

// withEachName spells a command with the program's path, and with each shorter end of that path.
func withEachName(program string, args []shell.Word) (lines []string) {
	const maxFolders = 16
	if program == "" {
		return nil
	}
	rest := strings.Join(append([]string{""}, shell.Texts(args)...), " ")
	parts := strings.Split(strings.TrimSuffix(path.Clean(program), ".exe"), "/")
	for i := max(0, len(parts)-maxFolders); i < len(parts); i++ {
		lines = append(lines, strings.Join(parts[i:], "/")+rest)
	}
	return lines
}
