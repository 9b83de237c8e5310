package oneliner

import "path"

// valueOf returns the tokens that were last assigned to a name before token i.
func (c Code) valueOf(name string, i int) Code {
	const reach, maxLength = 2000, 100
	for j := i - 1; j >= max(0, i-reach); j-- {
		if c.Is(j, name) && c.Is(j+1, "=") && !c.Is(j+2, "=") && (c.At(j-1).Kind == Break || c.Is(j-1, "const", "let", "var", "my")) {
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
		if token.Kind == Name && !call.Is(j-1, ".") && !call.Is(j+1, "=", "(", ":") {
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
	after := 0
	for j, token := range tokens {
		switch {
		case j < after:
		case token.Kind == String:
			args = append(args, token.Text)
		case tokens.Is(j, "args") && tokens.Is(j+1, "=", ":"), tokens.Is(j, "{") && tokens.Is(j+1, "args"):
		case tokens.Is(j, "{") || tokens.Is(j+1, "=") && !tokens.Is(j, "args"):
			return args
		case token.Kind == Name && tokens.Is(j-1, ",", "["):
			value, end := tokens.sum(j)
			if args = append(args, value); value != unknown {
				after = end
			}
		}
	}
	return args
}

// pathArgument evaluates a call's first argument, if it is built from strings, the home folder and the current one.
func (c Code) pathArgument(i int) string {
	var parts []string
	tokens, ups := c.resolved(i), ""
	if len(tokens) > 0 && tokens[0].Kind == Name {
		if folder := c.listedFolder(tokens[0].Text); folder != "" {
			return folder
		}
	}
	for j, token := range tokens {
		switch {
		case tokens.Is(j, ",") && token.Opener == i+1:
			return path.Join(append(parts, ups)...)
		case tokens.Is(j, "home", "homedir") || token.Text == "HOME":
			parts = append(parts, "~")
		case tokens.Is(j, "getcwd", "cwd", "pwd", "curdir"):
			parts = append(parts, ".")
		case tokens.Is(j, "parent", "pardir"):
			parts = append(parts, "..")
		case tokens.Is(j, "dirname"):
			ups += "../"
		case token.Kind == String && !tokens.Is(j-2, "require"):
			parts = append(parts, token.Text)
		case token.Kind == Name && !tokens.Is(j, "os", "sys", "path", "join", "expanduser", "expand_path", "abspath", "realpath", "resolve", "Path", "pathlib",
			"str", "require", "process", "env", "environ", "getenv", "get", "ENV", "Dir", "File", "Deno"):
			return unknown
		}
	}
	return path.Join(append(parts, ups)...)
}

// listedFolder returns "." if a loop variable takes every entry of the current folder, with no condition anywhere.
func (c Code) listedFolder(variable string) (folder string) {
	const longest = 200
	for i := range c {
		switch {
		case c.Is(i, "if") || len(c) > longest:
			return ""
		case c.Is(i, variable) && c.Is(i+1, "in", "of") && c.Is(i+4, "listdir", "readdirSync") && (c.Is(i+6, ")") || c.At(i+6).Text == "."):
			folder = "."
		}
	}
	return folder
}
