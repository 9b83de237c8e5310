package oneliner

import (
	"path"
	"strings"
)

// valueOf returns the tokens that were last assigned to a name before token i.
func (c Code) valueOf(name string, i int) Code {
	const reach, maxLength = 2000, 100
	for j := i - 1; j >= max(0, i-reach); j-- {
		assigns := c.Is(j, name, "=") && !c.Is(j+2, "=")
		if assigns && (c.At(j-1).Kind == Break || c.Is(j-1, "const let var my")) {
			end := j + 2
			for end < j+maxLength && c.At(end).Kind != Break {
				end++
			}
			return c[j+2 : end]
		}
	}
	return nil
}

// resolved is call, with each plain variable replaced by what was assigned to it.
func (c Code) resolved(i int) (tokens Code) {
	call := c.call(i)
	for j, token := range call {
		var value Code
		if token.Kind == Name && !call.Is(j-1, ".") && !call.Is(j+1, "= ( :") {
			value = c.valueOf(token.Text, i)
		}
		if value == nil {
			value = call[j : j+1]
		}
		tokens = append(tokens, value...)
	}
	return tokens
}

// arguments returns a call's leading strings, lists included.
func (c Code) arguments(i int) (args []string) {
	tokens := c.resolved(i)
	for j := 0; j < len(tokens); j++ {
		endsList := tokens.Is(j, "{") || tokens.Is(j+1, "=")
		switch {
		case tokens[j].Kind == String:
			args = append(args, tokens[j].Text)
		case tokens.Is(j, "args", "= :"), tokens.Is(j, "{", "args"):
			continue // the list follows its name
		case endsList:
			return args
		case tokens[j].Kind == Name && tokens.Is(j-1, ", ["):
			value, end := tokens.sum(j)
			args = append(args, value)
			if value != unknown {
				j = max(j, end-1)
			}
		}
	}
	return args
}

// takesEveryEntry reports whether a loop variable goes through the current folder, with no condition anywhere.
func (c Code) takesEveryEntry(variable string) (takes bool) {
	const longest = 200
	for i := range c {
		if c.Is(i, "if") || len(c) > longest {
			return false
		}
		listsHere := c.Is(i+4, "listdir readdirSync") && (c.Is(i+6, ")") || c.At(i+6).Text == ".")
		takes = takes || c.Is(i, variable, "in of") && listsHere
	}
	return takes
}

// pathArgument evaluates a call's first argument, if it is built from strings, the home folder and the current one.
func (c Code) pathArgument(i int) string {
	const pathHelpers = `os sys path join expanduser expand_path abspath realpath resolve Path pathlib str require
		process env environ getenv get ENV Dir File Deno`
	tokens := c.resolved(i)
	if tokens.At(0).Kind == Name && c.takesEveryEntry(tokens[0].Text) {
		return "."
	}
	var parts []string
	ups := ""
	for j, token := range tokens {
		switch {
		case tokens.Is(j, ",") && token.Opener == i+1:
			return path.Join(append(parts, ups)...)
		case tokens.Is(j, "home homedir") || token.Text == "HOME":
			parts = append(parts, "~")
		case tokens.Is(j, "getcwd cwd pwd curdir"):
			parts = append(parts, ".")
		case tokens.Is(j, "parent pardir"):
			parts = append(parts, "..")
		case tokens.Is(j, "dirname"):
			ups += "../"
		case token.Kind == String && !tokens.Is(j-2, "require"):
			parts = append(parts, token.Text)
		case token.Kind == Name && !tokens.Is(j, pathHelpers):
			return unknown
		}
	}
	return path.Join(append(parts, ups)...)
}

// folderOf returns "~" or "." for an expression that is the home folder or the current one, and otherwise unknown.
func folderOf(expression string) string {
	expression = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(expression), `"`, ""), "'", "")
	if inner, ok := strings.CutPrefix(expression, "str("); ok {
		expression = strings.TrimSuffix(inner, ")")
	}
	switch strings.TrimPrefix(expression, "pathlib.") {
	case "Path.home()", "os.path.expanduser(~)", "os.environ[HOME]", "os.environ.get(HOME)", "os.getenv(HOME)",
		"os.homedir()", "require(os).homedir()", "process.env.HOME",
		"Dir.home", "ENV[HOME]", "ENV{HOME}", "getenv(HOME)":
		return "~"
	case "Path.cwd()", "os.getcwd()", "process.cwd()", "Dir.pwd", "getcwd()":
		return "."
	}
	return unknown
}

// operand returns the value of the expression from token i to the next + or comma, and the index of that end.
func (c Code) operand(i int) (value string, end int) {
	if c.At(i).Kind == String {
		return c[i].Text, i + 1
	}
	var text strings.Builder
	depth := 0
	endsOperand := func(i int) bool { return c.Is(i, "+ , ) ] }") || c[i].Kind == String }
	for end = i; end < len(c) && (depth > 0 || !endsOperand(end)); end++ {
		if c.Is(end, "( [ {") {
			depth++
		} else if c.Is(end, ") ] }") {
			depth--
		}
		text.WriteString(c[end].Text)
	}
	return folderOf(text.String()), end
}

// sum returns the value of operands joined by +, from token i on, and the index after them.
func (c Code) sum(i int) (value string, end int) {
	value, end = c.operand(i)
	for c.Is(end, "+") || c.Is(end, ".") && !c.Is(end+2, "(") { // Perl and PHP join with a dot
		var next string
		next, end = c.operand(end + 1)
		value += next
	}
	return value, end
}
