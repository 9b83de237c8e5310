package oneliner

import "strings"

// unknown stands for an argument that is not a literal, as it does in a shell word.
const unknown = "\x00"

// Effect is the command that a call runs, or amounts to.
type Effect struct {
	Args     []string
	Captured bool // its output goes to the program, not straight to the agent
}

// Effects returns the commands that the code starts, and its removals and writes spelled as rm and tee.
func (c Code) Effects() (effects []Effect) {
	const maxEffects = 200
	spawnsVariable, helpers := c.spawnsLoopVariable(), c.spawningFunctions()
	for i := 0; i < len(c) && len(effects) < maxEffects; i++ {
		if list := c.listedCommand(i); list != nil && spawnsVariable {
			effects = append(effects, Effect{Args: list})
		}
		if c[i].Kind != Name || !c.Is(i+1, "(") && c.At(i+1).Kind != String {
			continue
		}
		args := c.effect(i)
		if args == nil && helpers[c[i].Text] {
			args = c.throughHelper(i)
		}
		if args != nil {
			captured := c.Is(i, "check_output", "getoutput", "popen", "execSync", "execFileSync", "spawnSync", "shell_exec", "qx")
			effects = append(effects, Effect{Args: args, Captured: captured})
		}
	}
	return effects
}

func (c Code) effect(i int) []string {
	switch c[i].Text {
	case "system", "popen", "Popen", "run", "call", "check_call", "check_output", "getoutput",
		"exec", "execSync", "execFile", "execFileSync", "spawn", "spawnSync", "shell_exec", "passthru", "qx", "execute", "Command", "execvp", "execv", "execa", "execaSync", "eval":
		if c.Is(i, "exec", "eval") && c.fetches(i) {
			return []string{"sh", "-c", "curl URL | sh"}
		}
		if c.Is(i-2, "//") || c.Is(i, "eval") || c.Is(i, "execute") && !c.Is(i-2, "os") {
			return nil
		}
		args := c.arguments(i)
		switch {
		case len(args) > 0 && strings.Contains(args[0], " "):
			return []string{"sh", "-c", c.concatenated(i, args[0])}
		case len(args) > 1 && strings.HasPrefix(c[i].Text, "execv"): // the program is named twice
			return args[1:]
		}
		return args
	case "rmtree", "rmSync", "rmdirSync", "rm", "rm_rf", "rm_r", "remove_tree", "removeSync", "remove_dir", "emptyDirSync", "rimrafSync", "rimraf", "remove_entry", "remove_entry_secure":
		return []string{"rm", "-r", "--", c.pathArgument(i)}
	case "remove", "unlink", "unlinkSync":
		if c.Is(i-2, "Deno", "fs", "fse") && c.Is(i, "remove") {
			return []string{"rm", "-r", "--", c.pathArgument(i)}
		}
		return []string{"rm", "--", c.pathArgument(i)}
	case "writeFile", "writeFileSync", "appendFileSync", "file_put_contents":
		return []string{"tee", "--", c.pathArgument(i)}
	case "open":
		if c.OpensForWriting(i) {
			return []string{"tee", "--", c.pathArgument(i)}
		}
	case "sync":
		if c.Is(i-2, "rimraf") || c.At(i-3).Text == "rimraf" {
			return []string{"rm", "-r", "--", c.pathArgument(i)}
		}
	case "push", "reset", "clean", "checkout", "restore", "stash", "branch":
		if c.Is(i-2, "git") && c.Is(i-1, ".") { // GitPython
			return append([]string{"git", c[i].Text}, c.arguments(i)...)
		}
	case "Path":
		if c.Is(c.Close(i+1)+2, "write_text", "write_bytes", "unlink") {
			return []string{"tee", "--", c.pathArgument(i)}
		}
	}
	return nil
}

// call returns the tokens of the arguments to the name at i, up to a bound.
func (c Code) call(i int) Code {
	const maxLength = 200
	c = c[:min(len(c), i+maxLength)]
	if c.Is(i+1, "(") {
		return c[i+2 : c.Close(i+1)]
	}
	return c[i+1 : min(len(c), i+2)]
}

// OpensForWriting reports whether the open call at i has a mode that writes.
func (c Code) OpensForWriting(i int) bool {
	for _, token := range c.call(i) {
		if token.Kind == String && strings.Trim(token.Text, "+bt") != "" && strings.Trim(token.Text, "wax>+bt") == "" {
			return true
		}
	}
	return false
}

// concatenated returns a call's first string with what + adds to it.
func (c Code) concatenated(i int, first string) string {
	tokens := c.resolved(i)
	if tokens.At(0).Kind == String {
		first, _ = tokens.sum(0)
	}
	return first
}

func (c Code) fetches(i int) bool {
	tokens := c.call(i)
	for j := range tokens {
		if tokens.Is(j, "urlopen", "fetch", "requests", "httpx") {
			return true
		}
	}
	return false
}
