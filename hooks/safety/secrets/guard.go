// Package secrets keeps credentials out of the conversation, the code and the remote.
//
// A leak is a secret on its way somewhere. It starts at a file, a variable or a program that prints a token. The guard
// follows it through pipes, substitutions and copies, and stops the command that would show, send or commit it.
package secrets

import (
	"cmp"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

// guard follows secrets through one tool call.
type guard struct {
	call    *hooks.Call
	emitted map[*shell.Command]*leak // what each command writes to its output
	matched map[*shell.Command]*leak // the secret file among the names that each grep -l lists
	written map[string]string        // the text that earlier commands put into each file, where known
	copies  map[string]*leak         // the files that earlier commands filled with a secret
	staging []*shell.Command         // the earlier commands that change git's index

	initialised string // where an earlier command ran git init
	unignored   string // the folder whose .gitignore an earlier command removed or replaced
}

// leak is a secret on its way somewhere.
type leak struct {
	source source
	name   string // the file, variable or command; never the value
	single bool   // one value was picked out, as a request's credentials are
}

type source int

const (
	secretFile source = iota
	environment
	variable
	tokenCommand
	searchResult
)

// Check judges a tool call.
func Check(call *hooks.Call) []hooks.Verdict {
	g := &guard{call: call}
	var verdict *hooks.Verdict
	switch call.Action {
	case hooks.Shell:
		g.emitted = map[*shell.Command]*leak{}
		g.matched = map[*shell.Command]*leak{}
		g.written = map[string]string{}
		g.copies = map[string]*leak{}
		return judge.Commands(call, g.checkCommand)
	case hooks.Read:
		verdict = g.file(call.Path).shown()
	case hooks.Search:
		verdict = g.searchTool().shown()
	case hooks.Spawn:
		for _, path := range call.Spawn.Attached {
			verdict = cmp.Or(verdict, g.file(path).shown())
		}
	case hooks.Edit:
		verdict = g.checkEdits()
	}
	return judge.List(verdict)
}

func (g *guard) checkCommand(cmd *shell.Command) *hooks.Verdict {
	out := g.output(cmd)
	if out != nil {
		g.emitted[cmd] = out
		if cmd.Out.Sink == shell.Shown || cmd.Is("tee") && cmd.HasAny(shell.Terminals) {
			return out.shown()
		}
	}
	return cmp.Or(g.traced(cmd).shown(), g.checkUpload(cmd), g.checkWrite(cmd, out), g.checkGit(cmd))
}

// shown is the verdict on a leak that would reach the agent.
func (l *leak) shown() *hooks.Verdict {
	if l == nil {
		return nil
	}
	const why = "would put its secrets in the conversation, which is logged and sent to the model."
	switch l.source {
	case secretFile:
		verdict := judge.Deny("secret-file", "Stopped: showing %.200s "+why+" Let the program load it (`source`,"+
			" `--env-file`), list only its names (`cut -d= -f1 FILE`), test for one (`grep -q '^NAME=' FILE`), or read"+
			" its example file.", l.name)
		verdict.File = l.name
		return verdict
	case searchResult:
		return judge.Deny("secret-search", "Stopped: this search matches lines in %.200s, and "+why+
			" Search a narrower folder or file type, exclude that file, or list only file names (`-l`).", l.name)
	case environment:
		return judge.Deny("environment-dump", "Stopped: showing the whole environment "+why+
			" List only the names (`env | cut -d= -f1`), or print one harmless variable by name.")
	case variable:
		return judge.Deny("secret-variable", "Stopped: printing %.80s would put a secret in the conversation, which is"+
			" logged and sent to the model. Test it without showing it (`[ -n \"$NAME\" ] && echo set`), or pass it"+
			" straight to the program that needs it.", l.name)
	}
	return judge.Deny("token-command", "Stopped: `%s` would print a credential into the conversation, which is logged"+
		" and sent to the model. Capture it for the program that needs it instead: `TOKEN=$(...) program`.", l.name)
}
