package stopcheck

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// These recognise the output of test runners and compilers.
const (
	failurePattern = `FAIL|ERROR|Traceback|panic:` +
		`|\b(?:[eE]rror(?: TS\d+|\[E\d+\])?|Error \d+)(?::|\n|$)|\wError(?::|\n|$)` +
		`|(?m:^not ok|^\S+:\d+:\d+: )` +
		`|(?i:\b[1-9]\d* (?:fail|failed|failing|failures?|errors?)\b|\bfail(?:ed|ures)?:? [1-9])` +
		`|(?i:\b(?:exit(?: code| status)?|rc|status)[ :=]+[1-9]|not found|no such file)`
	successPattern = `(?im)\b[1-9]\d* (?:pass|passed|passing)\b|^Passed!|^ok\b|^PASS\b|test result: ok` +
		`|\b0 failures\b|\bfail 0\b|^Success: no issues` +
		`|BUILD SUCCESS|Build succeeded|\bbuilt in \d|compiled successfully|^\s*Finished .* target` +
		`|\b(?:exit(?: code| status)?|rc)[ :=]+0\b`
)

// passed reports whether the check in a finished command line succeeded.
func passed(call *hooks.Call) bool {
	succeeded := !call.Failed
	known := call.Failed // a harness may not report every failure
	if call.Session != nil {
		succeeded, known = call.Session.Succeeded()
	}
	if known && !succeeded {
		return false
	}
	statusSaysPassed := succeeded && zeroMeansPassed(call, call.Command, false)
	if known && statusSaysPassed {
		return true
	}
	if succeeded && strings.TrimSpace(call.Output) == "" && silenceIsSuccess(call) {
		return true
	}
	// The status is in doubt, lost, or that of a later command such as tail. The end of the output has to tell.
	const maxBytes = 8 << 10
	output := call.Output[max(0, len(call.Output)-maxBytes):]
	if regexp.MustCompile(failurePattern).MatchString(output) {
		return false
	}
	return statusSaysPassed || regexp.MustCompile(successPattern).MatchString(output)
}

// silenceIsSuccess recognises `tsc | head`: a compiler that prints only problems, and nothing that hides them all.
func silenceIsSuccess(call *hooks.Call) bool {
	for _, cmd := range shell.Of(call).Commands {
		subcommand := shell.ParseFlags(cmd.Args, "").Operand(0)
		isQuietCompiler := cmd.Is("tsc tsgo vue-tsc") || cmd.Is("go") && shell.Among(subcommand, "build vet")
		hidesOutput := len(cmd.Redirects) > 0 || cmd.Out.Sink == shell.Captured
		if hidesOutput || !isQuietCompiler && !cmd.Is("cd head tail") {
			return false
		}
	}
	return !strings.HasSuffix(strings.TrimSpace(call.Command), "&")
}

// zeroMeansPassed reports whether status 0 from this code means that a check in it passed.
// The flattened script has lost the operators, so the code is parsed again; shell.Of has shown that to be safe.
func zeroMeansPassed(call *hooks.Call, source string, pipefail bool) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return false
	}
	w := statusWalk{call: call, source: source, pipefail: pipefail}
	return w.list(file.Stmts)
}

// A statusWalk answers zeroMeansPassed for each kind of statement. Its methods take it by value, so that an option
// which is set in a subshell ends there.
type statusWalk struct {
	call              *hooks.Call
	source            string
	errexit, pipefail bool // the shell's options
}

func (w statusWalk) list(stmts []*syntax.Stmt) bool {
	for i, stmt := range stmts {
		words := strings.Fields(w.text(stmt))
		if len(words) > 1 && words[0] == "set" && words[1][0] == '-' {
			w.errexit = w.errexit || strings.Contains(words[1], "e") || slices.Contains(words, "errexit")
			w.pipefail = w.pipefail || slices.Contains(words, "pipefail")
		}
		setsStatus := w.errexit || i == len(stmts)-1
		if setsStatus && w.statement(stmt) {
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
		return w.binary(node)
	case *syntax.Block:
		return w.list(node.Stmts)
	case *syntax.Subshell:
		return w.list(node.Stmts)
	case *syntax.TimeClause:
		return w.statement(node.Stmt)
	case *syntax.CallExpr:
		end := max(stmt.End().Offset(), node.End().Offset())
		return w.simple(w.source[stmt.Pos().Offset():end])
	}
	return false
}

func (w statusWalk) binary(node *syntax.BinaryCmd) bool {
	switch node.Op {
	case syntax.OrStmt:
		return strings.HasPrefix(w.text(node.Y), "exit 1") && w.statement(node.X)
	case syntax.AndStmt:
		first := w.text(node.X)
		if strings.HasPrefix(first, "set -") && strings.Contains(first, "pipefail") {
			w.pipefail = true
		}
		return w.statement(node.Y) || w.statement(node.X)
	default: // a pipe
		return w.statement(node.Y) || w.pipefail && w.statement(node.X)
	}
}

func (w statusWalk) simple(source string) bool {
	for _, cmd := range shell.Parse(source, shell.Context{Dir: w.call.Dir, Home: w.call.Home}).Commands {
		if cmd.Out.Sink == shell.Captured || cmd.Out.Sink == shell.Piped {
			continue // it is inside a substitution
		}
		runsShellCode := cmd.Runs != nil && cmd.Runs.Known() && cmd.Language() == ""
		if runsShellCode {
			return zeroMeansPassed(w.call, cmd.Runs.Text, slices.Contains(shell.Texts(cmd.Args), "pipefail"))
		}
		return roleOf(w.call, cmd).isCheck()
	}
	return false
}
