package stopcheck

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// passed reports whether the check in a finished command line succeeded.
func passed(call *hooks.Call) bool {
	succeeded, known := !call.Failed, call.Failed
	if call.Session != nil {
		succeeded, known = call.Session.Succeeded()
	}
	if !succeeded && known {
		return false
	}
	decisive := succeeded && decides(call, call.Command, false)
	if decisive && known {
		return true
	}
	if succeeded && strings.TrimSpace(call.Output) == "" && silenceIsSuccess(call) {
		return true
	}
	// The status is in doubt, lost, or that of a later command such as tail. The output has to tell.
	const looksAt = 8 << 10
	output := call.Output[max(0, len(call.Output)-looksAt):]
	failure := regexp.MustCompile(`FAIL|ERROR|Traceback|panic:|\b(?:[eE]rror(?: TS\d+|\[E\d+\])?|Error \d+)(?::|\n|$)|\wError(?::|\n|$)|(?m:^not ok|^\S+:\d+:\d+: )|` +
		`(?i:\b[1-9]\d* (?:fail|failed|failing|failures?|errors?)\b|\bfail(?:ed|ures)?:? [1-9]|\b(?:exit(?: code| status)?|rc|status)[ :=]+[1-9]|not found|no such file)`)
	success := regexp.MustCompile(`(?im)\b[1-9]\d* (?:pass|passed|passing)\b|^Passed!|^ok\b|^PASS\b|test result: ok|\b0 failures\b|\bfail 0\b|^Success: no issues|` +
		`BUILD SUCCESS|Build succeeded|\bbuilt in \d|compiled successfully|^\s*Finished .* target|\b(?:exit(?: code| status)?|rc)[ :=]+0\b`)
	return !failure.MatchString(output) && (decisive || success.MatchString(output))
}

// silenceIsSuccess recognises `tsc | head`: a compiler that prints only problems, with nothing after it that hides them all.
func silenceIsSuccess(call *hooks.Call) bool {
	return !slices.ContainsFunc(shell.Of(call).Commands, func(cmd *shell.Command) bool {
		isQuiet := cmd.Is("tsc tsgo vue-tsc") || cmd.Is("go") && shell.Among(shell.ParseFlags(cmd.Args, "").Operand(0), "build vet")
		return len(cmd.Redirects) > 0 || cmd.Out.Sink == shell.Captured || !isQuiet && !cmd.Is("cd head tail")
	}) && !strings.HasSuffix(strings.TrimSpace(call.Command), "&")
}

// decides reports whether status 0 from this code means that a check in it passed.
// The flattened script has lost the operators, so the code is parsed again; shell.Of has shown that to be safe.
func decides(call *hooks.Call, source string, pipefail bool) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return false
	}
	w := statusWalk{call: call, source: source, pipefail: pipefail}
	return w.list(file.Stmts)
}

type statusWalk struct {
	call              *hooks.Call
	source            string
	errexit, pipefail bool
}

func (w statusWalk) list(stmts []*syntax.Stmt) bool {
	for i, stmt := range stmts {
		if words := strings.Fields(w.text(stmt)); len(words) > 1 && words[0] == "set" && words[1][0] == '-' {
			w.errexit = w.errexit || strings.Contains(words[1], "e") || slices.Contains(words, "errexit")
			w.pipefail = w.pipefail || slices.Contains(words, "pipefail")
		}
		if (w.errexit || i == len(stmts)-1) && w.statement(stmt) {
			return true
		}
	}
	return false
}

func (w statusWalk) text(stmt *syntax.Stmt) string {
	if stmt.Cmd == nil {
		return ""
	}
	return w.source[stmt.Cmd.Pos().Offset():stmt.Cmd.End().Offset()]
}

func (w statusWalk) statement(stmt *syntax.Stmt) bool {
	if stmt == nil || stmt.Background || stmt.Negated {
		return false
	}
	switch node := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if node.Op == syntax.OrStmt {
			return strings.HasPrefix(w.text(node.Y), "exit 1") && w.statement(node.X)
		}
		w.pipefail = w.pipefail || node.Op == syntax.AndStmt && strings.HasPrefix(w.text(node.X), "set -") && strings.Contains(w.text(node.X), "pipefail")
		return w.statement(node.Y) || (node.Op == syntax.AndStmt || w.pipefail) && w.statement(node.X)
	case *syntax.Block:
		return w.list(node.Stmts)
	case *syntax.Subshell:
		return w.list(node.Stmts)
	case *syntax.TimeClause:
		return w.statement(node.Stmt)
	case *syntax.CallExpr:
		return w.simple(w.source[stmt.Pos().Offset():max(stmt.End().Offset(), node.End().Offset())])
	}
	return false
}

func (w statusWalk) simple(source string) bool {
	for _, cmd := range shell.Parse(source, shell.Context{Dir: w.call.Dir, Home: w.call.Home}).Commands {
		switch {
		case cmd.Out.Sink == shell.Captured || cmd.Out.Sink == shell.Piped: // inside a substitution
		case cmd.Runs != nil && cmd.Runs.Known() && cmd.Language() == "":
			return decides(w.call, cmd.Runs.Text, slices.Contains(shell.Texts(cmd.Args), "pipefail"))
		default:
			return roleOf(w.call, cmd) >= runner
		}
	}
	return false
}
