package target

import (
	"cmp"
	"strings"

	"playbook/internal/content"
	"playbook/internal/harness"
)

// Commands spells the shell commands that one harness is given to run.
type Commands struct {
	Harness string // its name in `playbook hook NAME`
	// ProjectTop and PluginTop are shell text for those folders, inside double quotes. Without them, git is asked.
	ProjectTop, PluginTop string
	// Wrap, if set, respells each command for a harness that does not run it as it stands.
	Wrap func(command, home string) string
}

// findBinary is shell text that leaves the way to playbook in $p, for a command that other people's machines run too.
const findBinary = `p="${PLAYBOOK_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/playbook}/bin/playbook"; ` +
	`[ -x "$p" ] || p=$(command -v playbook) || exit 0; `

// Guard is the command that runs the guards. A crash or a missing binary blocks nothing.
func (c Commands) Guard(at harness.Location) string {
	call := at.Machine.Shell(at.Machine.Own.Binary()) + " hook " + c.Harness
	switch at.Kind {
	case harness.ProjectScope:
		call = findBinary + `"$p" hook ` + c.Harness + " --project"
	case harness.PluginScope:
		// The PATH comes first, since a project can set the variables in findBinary.
		call = `p=$(command -v playbook) || { ` + findBinary + `}; "$p" hook ` + c.Harness + " --plugin"
	}
	return c.wrap(at, call+" || true")
}

// Hook is one of the repo's commands as the harness runs it. It passes when the repo has gone.
func (c Commands) Hook(at harness.Location, command string) string {
	command = strings.TrimSpace(command)
	if strings.Contains(command, content.RepoMark) {
		command = c.repoCheck(at) + substitute(command, c.quotedRepo(at))
	}
	return c.wrap(at, command)
}

// Ours reports whether a command can only have come from this install. Any plugin may have the guards' command.
func (c Commands) Ours(at harness.Location, command string) bool {
	if command == c.Guard(at) {
		return at.Kind != harness.PluginScope
	}
	const anyCommand = "\x00" // marks where a hook's own command would start once it is wrapped
	start, _, _ := strings.Cut(c.wrap(at, c.repoCheck(at)+anyCommand), anyCommand)
	return strings.HasPrefix(command, start)
}

func (c Commands) wrap(at harness.Location, command string) string {
	if c.Wrap == nil {
		return command
	}
	return c.Wrap(command, at.Machine.Home)
}

func (c Commands) repoCheck(at harness.Location) string {
	return "[ -d " + c.quotedRepo(at) + " ] || exit 0; "
}

func (c Commands) quotedRepo(at harness.Location) string {
	if !at.Shared() {
		return at.Machine.Shell(at.Repo())
	}
	top := cmp.Or(pick(at.Kind, "", c.ProjectTop, c.PluginTop), "$(git rev-parse --show-toplevel)")
	return `"` + top + "/" + at.Show(at.Repo()) + `"`
}

// What a character of a command stands in, by the character that opens it.
const (
	unquoted     = '(' // at the top, or within a substitution or a subshell
	doubleQuoted = '"'
	singleQuoted = '\''
)

// substitute puts a double-quoted word in place of each mark, whatever quotes the mark stands in.
func substitute(command, word string) string {
	spellings := map[byte]string{unquoted: word, doubleQuoted: word[1 : len(word)-1], singleQuoted: "'" + word + "'"}
	var out strings.Builder
	open := []byte{unquoted} // innermost last
	for i := 0; i < len(command); i++ {
		inside := open[len(open)-1]
		if strings.HasPrefix(command[i:], content.RepoMark) {
			out.WriteString(spellings[inside])
			i += len(content.RepoMark) - 1
			continue
		}
		char := command[i]
		out.WriteByte(char)
		switch {
		case closes(char, inside) && len(open) > 1:
			open = open[:len(open)-1]
		case inside != singleQuoted && char == '\\' && i+1 < len(command):
			i++
			out.WriteByte(command[i])
		case inside == unquoted && strings.IndexByte(`("'`, char) >= 0,
			inside == doubleQuoted && strings.HasSuffix(command[:i+1], "$("):
			open = append(open, char)
		}
	}
	return out.String()
}

func closes(char, inside byte) bool {
	if inside == unquoted {
		return char == ')'
	}
	return char == inside
}
