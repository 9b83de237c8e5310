package harness

import (
	"cmp"
	"strings"

	"playbook/internal/content"
)

// Commands spells the shell commands that one harness is given to run.
type Commands struct {
	Location
	Harness string
	// ProjectTop is shell text for the project's top folder, inside double quotes. Without it, git is asked.
	ProjectTop string
	// Wrap, if set, respells each command for a harness that does not run it as it stands.
	Wrap func(command string) string
}

// FindBinary is shell text that leaves the way to playbook in $p, for a command that other people's machines run too.
const FindBinary = `p="${PLAYBOOK_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/playbook}/bin/playbook"; ` +
	`[ -x "$p" ] || p=$(command -v playbook) || exit 0; `

// Guard is the command that runs the guards. A crash or a missing binary blocks nothing.
func (c Commands) Guard() string {
	if c.Shared() {
		return c.wrap(FindBinary + `"$p" hook ` + c.Harness + " --project || true")
	}
	return c.wrap(c.Machine.Shell(c.Machine.Own.Binary()) + " hook " + c.Harness + " || true")
}

// PluginGuard is Guard for a plugin. It tries the PATH first, since a project can set the variables in FindBinary.
func (c Commands) PluginGuard() string {
	return c.wrap(`p=$(command -v playbook) || { ` + FindBinary + `}; "$p" hook ` + c.Harness + " --plugin || true")
}

func (c Commands) wrap(command string) string {
	if c.Wrap == nil {
		return command
	}
	return c.Wrap(command)
}

// Hook is one of the repo's commands as the harness runs it. It passes when the repo has gone.
func (c Commands) Hook(command string) string {
	if command = strings.TrimSpace(command); !strings.Contains(command, content.RepoMark) {
		return c.wrap(command)
	}
	return c.wrap(c.repoCheck() + substitute(command, c.quotedRepo()))
}

// Ours reports whether a command can only have come from this install.
func (c Commands) Ours(command string) bool {
	start, _, _ := strings.Cut(c.wrap(c.repoCheck()+"\x00"), "\x00")
	return command == c.Guard() || strings.HasPrefix(command, start)
}

func (c Commands) repoCheck() string { return "[ -d " + c.quotedRepo() + " ] || exit 0; " }

func (c Commands) quotedRepo() string {
	if c.Shared() {
		return `"` + cmp.Or(c.ProjectTop, "$(git rev-parse --show-toplevel)") + "/" + c.Show(c.Repo()) + `"`
	}
	return c.Machine.Shell(c.Repo())
}

// substitute puts a double-quoted word in place of each mark, whatever quotes the mark stands in.
func substitute(command, word string) string {
	var out strings.Builder
	open := []byte{'('} // the quotes and substitutions that are open, innermost last
	for i := 0; i < len(command); i++ {
		inside, char := open[len(open)-1], command[i]
		if strings.HasPrefix(command[i:], content.RepoMark) {
			out.WriteString(map[byte]string{'(': word, '"': word[1 : len(word)-1], '\'': "'" + word + "'"}[inside])
			i += len(content.RepoMark) - 1
			continue
		}
		out.WriteByte(char)
		switch {
		case char == inside && char != '(', char == ')' && inside == '(' && len(open) > 1:
			open = open[:len(open)-1]
		case inside == '\'':
		case char == '\\' && i+1 < len(command):
			i++
			out.WriteByte(command[i])
		case char == '(' && (inside == '(' || command[i-1] == '$'), inside == '(' && (char == '"' || char == '\''):
			open = append(open, char)
		}
	}
	return out.String()
}
