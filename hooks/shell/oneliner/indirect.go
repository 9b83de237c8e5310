package oneliner

import "strings"

// spawnsLoopVariable reports whether the code runs each of a list of commands, as in "for c in ...: run(c)".
func (c Code) spawnsLoopVariable() bool {
	variables := map[string]bool{}
	for i, token := range c {
		if token.Kind == Name && c.Is(i+1, "in", "of") {
			variables[token.Text] = true
		}
		if c.Is(i, "run", "call", "check_call", "check_output", "system", "execSync") && c.Is(i+1, "(") && c.At(i+2).Kind == Name && variables[c.At(i+2).Text] {
			return true
		}
	}
	return false
}

// spawningFunctions returns the names of the functions that the code defines to start a command.
func (c Code) spawningFunctions() map[string]bool {
	const reach = 40
	names, name, defined := map[string]bool{}, "", 0
	for i := range c {
		switch {
		case c.Is(i, "run", "system", "exec", "execSync", "spawnSync") && c.Is(i+1, ":", "as"): // imported under another name
			names[c.At(i+2).Text] = true
		case c.Is(i, "def", "function", "sub"), c.Is(i, "const") && (c.Is(i+3, "(") || c.Is(i+5, ">")):
			name, defined = c.At(i+1).Text, i
		case name != "" && i < defined+reach && c.Is(i, "run", "call", "check_call", "check_output", "system", "execSync", "execFileSync", "spawnSync"):
			names[name] = true
		}
	}
	return names
}

// throughHelper returns the command in a call such as sh("git push") or git("push").
func (c Code) throughHelper(i int) []string {
	args := c.arguments(i)
	if c.Is(i, "git") {
		return []string{"sh", "-c", "git " + strings.Join(args, " ")}
	}
	if len(args) > 0 && strings.Contains(args[0], " ") {
		return []string{"sh", "-c", args[0]}
	}
	return args
}

// listedCommand returns the git or rm command that starts at token i, as an item of a list.
func (c Code) listedCommand(i int) (args []string) {
	program, _, isLine := strings.Cut(c[i].Text, " ")
	if c[i].Kind != String || program != "git" && program != "rm" || !c.Is(i-1, "[", ",", "(") {
		return nil
	}
	if isLine {
		return []string{"sh", "-c", c[i].Text}
	}
	for ; c.At(i).Kind == String && (args == nil || c.Is(i-1, ",")); i += 2 {
		args = append(args, c[i].Text)
	}
	return args
}
