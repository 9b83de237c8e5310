// Package powershell respells a PowerShell command line as POSIX shell, which is what the guards read.
//
// It keeps the commands, their arguments and where their output goes. An expression becomes an unknown value.
// The result is for judging, never for running.
package powershell

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"playbook/hooks/shell"
)

// maxDepth is past the nesting at which the guards refuse a command as too complex.
const maxDepth = 200

// AsShell respells one command line.
func AsShell(line string) string {
	if len(line) > shell.MaxSize {
		return line
	}
	r := &reader{rest: strings.ReplaceAll(line, "\r\n", "\n")}
	return r.statements("")
}

type reader struct {
	rest  string
	depth int
}

// take moves past the first of the prefixes that the text starts with, and returns it.
func (r *reader) take(prefixes ...string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(r.rest, prefix) {
			r.rest = r.rest[len(prefix):]
			return prefix
		}
	}
	return ""
}

// takeThrough moves past the next end, and returns the text before it.
func (r *reader) takeThrough(end string) string {
	text, rest, _ := strings.Cut(r.rest, end)
	r.rest = rest
	return text
}

func (r *reader) next() string {
	_, size := utf8.DecodeRuneInString(r.rest)
	return r.take(r.rest[:size])
}

func (r *reader) isAt(chars string) bool { return r.rest != "" && strings.Contains(chars, r.rest[:1]) }

// skipBlanks also skips comments and continued lines.
func (r *reader) skipBlanks() {
	for {
		switch r.take(" ", "\t", ",", "`\n", "<#", "#") {
		case "":
			return
		case "<#":
			r.takeThrough("#>")
		case "#":
			comment, _, _ := strings.Cut(r.rest, "\n")
			r.take(comment)
		}
	}
}

// statements reads through the closing bracket, or to the end of the text.
func (r *reader) statements(closer string) string {
	if r.depth == maxDepth {
		return ":"
	}
	r.depth++
	defer func() { r.depth-- }()
	var statements []string
	for r.rest != "" && r.take(closer) == "" {
		r.skipBlanks()
		if r.isAt(closer) || r.rest == "" || r.take(";", "\n", ")", "}") != "" {
			continue
		}
		statements = append(statements, r.statement())
	}
	if statements == nil {
		return ":"
	}
	return strings.Join(statements, "\n")
}

// statement reads a chain of pipelines, whose output may be assigned to a variable.
func (r *reader) statement() string {
	target := r.takeAssignment()
	var chain strings.Builder
	for {
		chain.WriteString(r.command())
		operator := r.take("&&", "||", "|")
		if operator == "" {
			break
		}
		chain.WriteString(" " + operator + " ")
		r.rest = strings.TrimLeft(r.rest, " \t\n")
	}
	if target == "" {
		return chain.String()
	}
	return target + "=$( " + chain.String() + " )"
}

// takeAssignment moves past "$name =", and returns the shell variable that stands for it.
func (r *reader) takeAssignment() string {
	ahead := *r
	if ahead.take("$") == "" {
		return ""
	}
	name, isEnv := envName(ahead.takeName())
	ahead.skipBlanks()
	if ahead.take("=", "+=") == "" {
		return ""
	}
	r.rest = ahead.rest
	if isEnv {
		return name
	}
	return "_"
}

// command reads one stage of a pipeline. The script blocks among its arguments run after it.
func (r *reader) command() string {
	var words, blocks []string
	r.skipBlanks()
	source := r.rest
	isValue := r.isAt(`$'"(@`)
	if code, ok := r.takeEvaluated(); ok {
		words = append(words, ":")
		blocks = append(blocks, code)
	} else if r.isAt("[") {
		words = append(words, ":") // a cast, or a .NET call
	}
	for r.rest != "" && !r.isAt(";\n|)}") && !strings.HasPrefix(r.rest, "&&") {
		redirect := r.take("2>&1", "*>&1", "2>>", "*>>", ">>", "2>", "*>", ">")
		switch {
		case strings.HasSuffix(redirect, "&1"):
		case redirect != "":
			r.skipBlanks()
			words = append(words, strings.Replace(redirect, "*", "&", 1)+" "+cmp.Or(r.word(), "''"))
		case r.take("{") != "":
			blocks = append(blocks, r.statements("}"))
		case r.take("&") == "":
			words = append(words, r.word())
		}
		r.skipBlanks()
	}
	switch {
	case isValue:
		words = expression(words)
	case len(words) > 0 && isFilter(words[0]):
		words = filter(strings.TrimSuffix(source, r.rest))
	}
	if blocks == nil {
		return simpleCommand(words)
	}
	return "{ " + simpleCommand(words) + "\n" + strings.Join(blocks, "\n") + "\n}"
}
