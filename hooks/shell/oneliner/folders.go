package oneliner

import "strings"

// folderOf returns "~" or "." for an expression that is the home folder or the current one, and otherwise unknown.
func folderOf(expression string) string {
	expression = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(expression), `"`, ""), "'", "")
	if inner, ok := strings.CutPrefix(expression, "str("); ok {
		expression = strings.TrimSuffix(inner, ")")
	}
	switch strings.TrimPrefix(expression, "pathlib.") {
	case "Path.home()", "os.path.expanduser(~)", "os.environ[HOME]", "os.environ.get(HOME)", "os.getenv(HOME)",
		"os.homedir()", "require(os).homedir()", "process.env.HOME", "Dir.home", "ENV[HOME]", "ENV{HOME}", "getenv(HOME)":
		return "~"
	case "Path.cwd()", "os.getcwd()", "process.cwd()", "Dir.pwd", "getcwd()":
		return "."
	}
	return unknown
}

// operand returns the value of the expression that starts at token i and ends at the next + or comma, and the index of that end.
func (c Code) operand(i int) (value string, end int) {
	if c.At(i).Kind == String {
		return c[i].Text, i + 1
	}
	var text strings.Builder
	depth := 0
	for end = i; end < len(c) && (depth > 0 || !c.Is(end, "+", ",", ")", "]", "}") && c[end].Kind != String); end++ {
		if c.Is(end, "(", "[", "{") {
			depth++
		} else if c.Is(end, ")", "]", "}") {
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
