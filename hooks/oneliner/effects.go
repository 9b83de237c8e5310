package oneliner

import (
	"path"
	"strings"
)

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
	for i := 0; i < len(c) && len(effects) < maxEffects; i++ {
		if c[i].Kind != Name || !c.Is(i+1, "(") && c.At(i+1).Kind != String {
			continue
		}
		if args := c.effect(i); args != nil {
			captured := c.Is(i, "check_output", "getoutput", "popen", "execSync", "execFileSync", "spawnSync", "shell_exec", "qx")
			effects = append(effects, Effect{Args: args, Captured: captured})
		}
	}
	return effects
}

func (c Code) effect(i int) []string {
	switch c[i].Text {
	case "system", "popen", "Popen", "run", "call", "check_call", "check_output", "getoutput",
		"exec", "execSync", "execFile", "execFileSync", "spawn", "spawnSync", "shell_exec", "passthru", "qx", "execute", "Command", "execa", "execaSync", "eval":
		if c.Is(i, "exec", "eval") && c.fetches(i) {
			return []string{"sh", "-c", "curl URL | sh"}
		}
		if c.Is(i-2, "//") || c.Is(i, "eval") || c.Is(i, "execute") && !c.Is(i-2, "os") {
			return nil
		}
		args := c.arguments(i)
		if len(args) > 0 && strings.Contains(args[0], " ") {
			return []string{"sh", "-c", args[0]}
		}
		return args
	case "rmtree", "rmSync", "rmdirSync", "rm", "rm_rf", "rm_r", "remove_tree", "removeSync", "remove_dir", "emptyDirSync", "rimrafSync":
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

func (c Code) fetches(i int) bool {
	tokens := c.call(i)
	for j := range tokens {
		if tokens.Is(j, "urlopen", "fetch", "requests", "httpx") {
			return true
		}
	}
	return false
}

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
	for j, token := range tokens {
		switch {
		case token.Kind == String:
			args = append(args, token.Text)
		case tokens.Is(j, "args") && tokens.Is(j+1, "=", ":"), tokens.Is(j, "{") && tokens.Is(j+1, "args"):
		case tokens.Is(j, "{") || tokens.Is(j+1, "=") && !tokens.Is(j, "args"):
			return args
		case token.Kind == Name && tokens.Is(j-1, ",", "["):
			args = append(args, unknown)
		}
	}
	return args
}

// pathArgument evaluates a call's first argument, if it is built from strings, the home folder and the current one.
func (c Code) pathArgument(i int) string {
	var parts []string
	tokens, ups := c.resolved(i), ""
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
