package content

import (
	"errors"
	"net/url"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"playbook/hooks"
	"playbook/hooks/run/guards"
	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// RepoMark stands for the rules repo's path in a command.
const RepoMark = "{repo}"

var repoPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{repo\}["']?/([^\s"';&|<>()]+)`) })

// Files lists the paths in the repo that a hook's command names outright.
func (h Hook) Files() (paths []string) {
	for _, match := range repoPath().FindAllStringSubmatch(h.Command, -1) {
		if !strings.ContainsAny(match[1], "$*?[{`\\") && filepath.IsLocal(match[1]) {
			paths = append(paths, filepath.Clean(match[1]))
		}
	}
	return paths
}

// Program is the file in the repo that a hook's shell starts directly, or "".
func (h Hook) Program() string {
	if files := h.Files(); files != nil && strings.HasPrefix(strings.TrimLeft(h.Command, "\"' \t\n"), RepoMark) {
		return files[0]
	}
	return ""
}

func unknown(what, name string, known []string) *fault.Error {
	return fault.New("unknown %s %q", what, name).Try("Did you mean %q?", fault.Nearest(name, known))
}

func (p *Playbook) checkDisable(in Input) error {
	var problems []error
	kinds := []string{"skill", "agent", "hook", "guard", "env", "timeout", "mcp", "instinct"}
	closed := map[string][]string{"timeout": {"stream_idle", "mcp_startup", "shell"}}
	for _, guard := range guards.All() {
		closed["guard"] = append(closed["guard"], guard.Name)
	}
	for _, item := range p.Disable {
		kind, name, _ := strings.Cut(item, ":")
		if !slices.Contains(kinds, kind) || name == "" {
			failure := fault.New("cannot disable %q", item).Try("Write KIND:NAME, where KIND is one of: %s.", strings.Join(kinds, ", "))
			problems = append(problems, p.blameItem(failure, item, "disable"))
		} else if names := closed[kind]; names != nil && !slices.Contains(names, name) {
			problems = append(problems, p.blameItem(unknown(kind, name, names), item, "disable"))
		}
	}
	return in.stopAt(problems...)
}

// checkUnused warns of a disabled item that is not there. It is no error, since upstream may have dropped it.
func (p *Playbook) checkUnused(Input) error {
	for _, item := range p.Disable {
		if !slices.Contains(p.Disabled, item) && !strings.HasPrefix(item, "guard:") && !strings.HasPrefix(item, "env:") {
			p.warn("%s", p.blameItem(fault.New("disable names %s, which this profile does not have", item), item, "disable"))
		}
	}
	return nil
}

func (p *Playbook) checkSettings(in Input) error {
	var problems []error
	for _, name := range Names(p.Env) {
		if failure := CheckVariable(name); failure != nil {
			problems = append(problems, p.Blame(failure, "env", name))
		}
	}
	for _, name := range Names(p.Hooks) {
		if field, failure := p.checkHook(name, in); failure != nil {
			problems = append(problems, p.Blame(failure, "hooks", name, field))
		}
	}
	for _, name := range Names(p.MCP) {
		if field, failure := checkServer(name, p.MCP[name], in); failure != nil {
			problems = append(problems, p.Blame(failure, "mcp", name, field))
		}
	}
	for _, permission := range p.PermissionRules() {
		tool, _, hasArguments := strings.Cut(permission.Rule, "(")
		if !isName(tool, "-*.") || hasArguments && !strings.HasSuffix(permission.Rule, ")") || tool[0] >= 'a' && !strings.HasPrefix(tool, "mcp__") {
			failure := fault.New("malformed permission rule %q", permission.Rule).Try("Write a tool's name, or a rule like Bash(npm test *) or Read(./.env).")
			problems = append(problems, p.blameItem(failure, permission.Rule, "permissions", permission.Decision))
		}
	}
	return in.stopAt(problems...)
}

func isName(name, alsoAllowed string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		letter := r|0x20 >= 'a' && r|0x20 <= 'z'
		return !letter && (r < '0' || r > '9') && r != '_' && !strings.ContainsRune(alsoAllowed, r)
	})
}

// IsSwitch reports whether a variable turns a guard off or moves playbook's folder.
func IsSwitch(name string) bool {
	switch strings.ToUpper(name) {
	case "PLAYBOOK_HOME", "PLAYBOOK_NO_HOOKS":
		return true
	case "AGENT_SKILLS_BUDGET":
		return false // A rules repo may set this limit.
	}
	return hooks.IsSwitch(name)
}

// CheckVariable says why [env] may not set a variable, or returns nil.
func CheckVariable(name string) *fault.Error {
	if !isName(name, "") {
		return fault.New("%q is not a variable's name", name).Try("Use letters, digits and underscores.")
	}
	if IsSwitch(name) {
		return fault.New("[env] may not set %s", name).Try(`To turn a guard off, write disable = ["guard:NAME"].`)
	}
	return nil
}

func checkHarnesses(names []string, in Input) *fault.Error {
	for _, name := range names {
		if !slices.Contains(in.Harnesses, name) {
			return unknown("harness", name, in.Harnesses)
		}
	}
	return nil
}

func (p *Playbook) checkHook(name string, in Input) (field string, failure *fault.Error) {
	hook := p.Hooks[name]
	if hook.Event == "" || strings.TrimSpace(hook.Command) == "" {
		return "", fault.New("hook %s needs an event and a command", name).Try(`Add event = "PreToolUse" and command = "…".`)
	}
	if !slices.Contains(in.Events, hook.Event) {
		return "event", unknown("event", hook.Event, in.Events)
	}
	// Harnesses have other dialects of regular expression, so only what all of them refuse is refused.
	_, err := syntax.Parse(strings.TrimPrefix(hook.Matcher, "*"), syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok && slices.Contains(
		[]syntax.ErrorCode{syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash}, bad.Code) {
		return "matcher", fault.New("the matcher of hook %s is malformed: %s", name, bad.Code).Try("Write tool names joined by |, or a regular expression.")
	}
	// Only the script is sure to be read: a later path may be one that the hook writes.
	if files := hook.Files(); files != nil && startsWithScript(hook.Command) {
		if matches, _ := filepath.Glob(filepath.Join(globEscape(p.Dir), files[0]+" *")); !fsutil.Exists(filepath.Join(p.Dir, files[0])) && matches == nil {
			return "command", fault.New("hook %s runs %s, which is not in the repo", name, files[0]).Try("Correct the path, or commit the file.")
		}
	}
	return "harnesses", checkHarnesses(hook.Harnesses, in)
}

func startsWithScript(command string) bool {
	before, _, _ := strings.Cut(command, RepoMark)
	words := strings.Fields(strings.Trim(before, `"'`))
	return len(words) == 0 || len(words) == 1 && slices.Contains([]string{"sh", "bash", "zsh", "python", "python3", "node", "ruby", "perl"}, words[0])
}

func globEscape(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}

func checkServer(name string, server Server, in Input) (field string, failure *fault.Error) {
	const byName = `Pass it by name: env = { NAME = "${NAME}" }, or bearer_token_env = "NAME" for a url.`
	const throughShell = `Pass it by name: env = { NAME = "${NAME}" }. If the server takes it only as an argument, ` +
		`add command = "sh" and args = ["-c", 'exec SERVER "$NAME"'].`
	address, err := url.Parse(server.URL)
	switch {
	case !isName(name, "-"):
		return "", fault.New("%q cannot name an MCP server", name).Try("Use letters, digits, hyphens and underscores.")
	case (server.Command == "") == (server.URL == ""):
		return "", fault.New("MCP server %s needs either a command or a url", name).Try("Give it exactly one of them.")
	case server.URL != "" && (err != nil || address.Scheme != "http" && address.Scheme != "https"):
		return "url", fault.New("the url of MCP server %s is malformed", name).Try("Start it with https://.")
	case server.URL != "" && (server.Args != nil || server.Env != nil), server.URL == "" && server.BearerToken != "":
		return "", fault.New("MCP server %s mixes the keys of a local and a remote server", name).Try("args and env go with command, and bearer_token_env with url.")
	case server.BearerToken != "" && (!isName(server.BearerToken, "") || credential.Find(server.BearerToken) != nil):
		return "bearer_token_env", fault.New("bearer_token_env of MCP server %s is not a variable's name", name).Try(byName)
	case address.User != nil || credential.FindInSetting(server.URL) != nil:
		return "url", fault.New("the url of MCP server %s holds a credential", name).Try(byName)
	case credential.FindInSetting(server.Command) != nil:
		return "command", fault.New("the command of MCP server %s holds a credential", name).Try(throughShell)
	case credential.FindInSetting(commandLine(server)) != nil:
		return "args", fault.New("the args of MCP server %s hold a credential", name).Try(throughShell)
	}
	_, fixed := server.Variables()
	for _, variable := range Names(fixed) {
		if strings.Contains(fixed[variable], "${") {
			return "env", fault.New("%s of MCP server %s refers to another variable", variable, name).Try(`Not every harness can rename one: write %[1]s = "${%[1]s}".`, variable)
		}
		namedAsSecret := credential.SecretName(variable) && fixed[variable] != ""
		isSecret := namedAsSecret || credential.FindInSetting(fixed[variable]) != nil
		if isSecret && !credential.IsLocalDefault(fixed[variable]) {
			return "env", fault.New("%s of MCP server %s is a secret given by value", variable, name).Try(byName)
		}
	}
	return "harnesses", checkHarnesses(server.Harnesses, in)
}

// commandLine joins a server's command and arguments, with quotes around a value that a shell would split or expand.
func commandLine(server Server) string {
	line := server.Command
	for _, arg := range server.Args {
		needsQuotes := strings.ContainsAny(arg, " ;&|") || strings.HasPrefix(arg, "$")
		if needsQuotes && !strings.HasPrefix(arg, "-") {
			arg = "'" + arg + "'"
		}
		line += " " + arg
	}
	return line
}
