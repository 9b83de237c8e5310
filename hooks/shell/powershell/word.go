package powershell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"playbook/hooks/shell"
)

const wordEnds = " \t\n,;|&(){}"

// word reads one argument. A backslash parts folders, and a backtick escapes.
func (r *reader) word() string {
	var word strings.Builder
	for r.rest != "" && (r.isAt("(") || !r.isAt(wordEnds)) {
		switch opener := r.take("@'\n", "@\"\n", "'", `"`, "$(", "@(", "(", "@{", "$", "`"); opener {
		case "@'\n", "@\"\n":
			word.WriteString(quote(r.takeThrough("\n" + opener[1:2] + "@")))
		case "'":
			word.WriteString(quote(strings.ReplaceAll(r.takeThrough("'"), `\`, "/")))
		case `"`:
			word.WriteString(r.expandable())
		case "$(", "@(", "(":
			word.WriteString(r.subexpression())
		case "@{":
			r.statements("}") // a hash table, whose keys are no commands
			word.WriteString(shell.Unknown)
		case "$":
			word.WriteString(r.operand())
		case "`":
			word.WriteString(quote(r.next()))
		default:
			word.WriteString(bare(r.next()))
		}
	}
	return word.String()
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func bare(char string) string {
	if strings.ContainsAny(char, "<>#[]!") {
		return quote(char)
	}
	return strings.ReplaceAll(char, `\`, "/")
}

// expandable reads the rest of a string in double quotes.
func (r *reader) expandable() string {
	var text strings.Builder
	for r.rest != "" {
		char := r.next()
		switch {
		case char == `"` && r.take(`"`) == "":
			return `"` + text.String() + `"`
		case char == "$" && r.take("(") != "":
			text.WriteString("$( " + r.statements(")") + " )")
		case char == "$":
			text.WriteString(r.variable())
		case char == "`":
			text.WriteString(escaped(r.next()))
		case char == `"`:
			text.WriteString(`\"`)
		default:
			text.WriteString(strings.ReplaceAll(char, `\`, "/"))
		}
	}
	return `"` + text.String() + `"`
}

// escaped spells the character after a backtick, for double quotes.
func escaped(char string) string {
	switch char {
	case "n":
		return "\n"
	case `"`, "$", "`", `\`:
		return `\` + char
	}
	return char
}

// subexpression reads the rest of (...). A member of it, as in (cat .env).Count, is not its output.
func (r *reader) subexpression() string {
	code := r.statements(")")
	if r.isAt(".[") {
		return "$( { " + code + "\n} >/dev/null )"
	}
	return "$( " + code + " )"
}

// operand reads a variable outside quotes, where a member such as .Length may follow.
func (r *reader) operand() string {
	value := r.variable()
	if r.isAt(".[") {
		return shell.Unknown
	}
	return value
}

// variable reads what follows a $. Only the environment and the well-known folders mean the same in both shells.
func (r *reader) variable() string {
	name := r.takeName()
	switch strings.ToLower(name) {
	case "home", "env:userprofile":
		return "${HOME}"
	case "pwd":
		return "${PWD}"
	case "_", "psitem":
		return pipedItem
	case "null":
		return "/dev/null"
	}
	if name, isEnv := envName(name); isEnv {
		return "${" + name + "}"
	}
	return shell.Unknown
}

func (r *reader) takeName() string {
	if r.take("{") != "" {
		return r.takeThrough("}")
	}
	const nameChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:?"
	return r.take(strings.TrimSuffix(r.rest, strings.TrimLeft(r.rest, nameChars)))
}

// envName is NAME, for a variable that is written env:NAME.
func envName(variable string) (name string, isEnv bool) {
	drive, name, _ := strings.Cut(variable, ":")
	return name, strings.EqualFold(drive, "env") && syntax.ValidName(name)
}
