package oneliner

import (
	"slices"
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
	spawnsVariable := c.spawnsLoopVariable()
	helpers := c.spawningFunctions()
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
			captured := c.Is(i, "check_output getoutput popen execSync execFileSync spawnSync shell_exec qx")
			effects = append(effects, Effect{Args: args, Captured: captured})
		}
	}
	return effects
}

func (c Code) effect(i int) []string {
	const spawners = `system popen Popen run call check_call check_output getoutput exec execSync execFile execFileSync
		spawn spawnSync shell_exec passthru qx execute Command execvp execv execa execaSync eval`
	const treeRemovers = `rmtree rmSync rmdirSync rm rm_rf rm_r remove_tree removeSync remove_dir emptyDirSync
		rimrafSync rimraf remove_entry remove_entry_secure`
	switch {
	case c.Is(i, spawners):
		return c.spawned(i)
	case c.Is(i, treeRemovers), c.Is(i, "remove") && c.Is(i-2, "Deno fs fse"),
		c.Is(i, "sync") && (c.Is(i-2, "rimraf") || c.At(i-3).Text == "rimraf"):
		return []string{"rm", "-r", "--", c.pathArgument(i)}
	case c.Is(i, "remove unlink unlinkSync"):
		return []string{"rm", "--", c.pathArgument(i)}
	case c.Is(i, "writeFile writeFileSync appendFileSync file_put_contents"), c.Is(i, "open") && c.OpensForWriting(i),
		c.Is(i, "Path") && c.Is(c.Close(i+1)+2, "write_text write_bytes unlink"):
		return []string{"tee", "--", c.pathArgument(i)}
	case c.Is(i-2, "git", ".", "push reset clean checkout restore stash branch"): // GitPython
		return append([]string{"git", c[i].Text}, c.arguments(i)...)
	}
	return nil
}

// spawned returns the command that the call at i starts.
func (c Code) spawned(i int) []string {
	fetches := func(token Token) bool { return token.Kind == Name && among(token.Text, "urlopen fetch requests httpx") }
	if c.Is(i, "exec eval") && slices.ContainsFunc(c.call(i), fetches) {
		return []string{"sh", "-c", "curl URL | sh"}
	}
	isQuery := c.Is(i, "execute") && !c.Is(i-2, "os")
	if isQuery || c.Is(i, "eval") || c.Is(i-2, "//") { // the last is /pattern/.exec(...)
		return nil
	}
	args := c.arguments(i)
	switch {
	case len(args) > 0 && strings.Contains(args[0], " "):
		if tokens := c.resolved(i); tokens.At(0).Kind == String {
			args[0], _ = tokens.sum(0)
		}
		return []string{"sh", "-c", args[0]}
	case len(args) > 1 && strings.HasPrefix(c[i].Text, "execv"): // the program is named twice
		return args[1:]
	}
	return args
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
	return slices.ContainsFunc(c.call(i), func(mode Token) bool {
		return mode.Kind == String && strings.Trim(mode.Text, "+bt") != "" && strings.Trim(mode.Text, "wax>+bt") == ""
	})
}

// spawnsLoopVariable reports whether the code runs each of a list of commands, as in "for c in ...: run(c)".
func (c Code) spawnsLoopVariable() bool {
	variables := map[string]bool{}
	for i, token := range c {
		if token.Kind == Name && c.Is(i+1, "in of") {
			variables[token.Text] = true
		}
		spawns := c.Is(i, "run call check_call check_output system execSync", "(")
		if spawns && c.At(i+2).Kind == Name && variables[c.At(i+2).Text] {
			return true
		}
	}
	return false
}

// spawningFunctions returns the names of the functions that the code defines to start a command.
func (c Code) spawningFunctions() map[string]bool {
	const reach = 40
	const spawners = "run call check_call check_output system execSync execFileSync spawnSync"
	names := map[string]bool{}
	defined := -reach // where the last definition starts
	for i := range c {
		switch {
		case c.Is(i, "run system exec execSync spawnSync", ": as"): // imported under another name
			names[c.At(i+2).Text] = true
		case c.Is(i, "def function sub"), c.Is(i, "const") && (c.Is(i+3, "(") || c.Is(i+5, ">")):
			defined = i
		case i < defined+reach && c.Is(i, spawners):
			names[c.At(defined+1).Text] = true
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
	if c[i].Kind != String || !among(program, "git rm") || !c.Is(i-1, "[ , (") {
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
