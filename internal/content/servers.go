package content

import (
	"cmp"
	"net/url"
	"strings"

	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/preview"
)

// Server is one [mcp.NAME].
type Server struct {
	Command     string            `json:"command,omitempty" doc:"The program of a local server."`
	Args        []string          `json:"args,omitempty" doc:"Its arguments."`
	Env         map[string]string `json:"env,omitempty" doc:"Its variables. A secret is written NAME = \"${NAME}\", and comes from the harness's environment."`
	URL         string            `json:"url,omitempty" doc:"The address of a remote server."`
	BearerToken string            `json:"bearer_token_env,omitempty" doc:"The name of the variable that holds a remote server's token."`
	Harnesses   []string          `json:"harnesses,omitempty" doc:"Default: every harness."`
}

// Variables parts those that the server gets from the harness's environment from those with a fixed value.
func (s Server) Variables() (passed []string, fixed map[string]string) {
	fixed = map[string]string{}
	for _, name := range Names(s.Env) {
		if s.Env[name] == "${"+name+"}" {
			passed = append(passed, name)
		} else {
			fixed[name] = s.Env[name]
		}
	}
	return passed, fixed
}

// Words is a local server's command with its arguments.
func (s Server) Words() []string { return append([]string{s.Command}, s.Args...) }

// Runs is what the server's harness starts or connects to, for people to read.
func (s Server) Runs() string { return cmp.Or(s.URL, strings.Join(s.Words(), " ")) }

// serverItems gives no text to scan, since checkServer has refused every credential.
func serverItems(p *Playbook) (items []Item) {
	for _, name := range Names(p.MCP) {
		server := p.MCP[name]
		items = append(items, Item{
			Name:      name,
			Harnesses: server.Harnesses,
			Summary:   preview.Mask(server.Runs()),
			Facts:     []Fact{{"Harnesses", strings.Join(server.Harnesses, ", ")}},
		})
	}
	return items
}

func removeServer(p *Playbook, name string) { delete(p.MCP, name) }

const (
	passByName       = `Pass it by name: env = { NAME = "${NAME}" }, or bearer_token_env = "NAME" for a url.`
	passThroughShell = `Pass it by name: env = { NAME = "${NAME}" }. If the server takes it only as an argument, ` +
		`add command = "sh" and args = ["-c", 'exec SERVER "$NAME"'].`
)

func (p *Playbook) checkServers() (problems []error) {
	for _, name := range Names(p.MCP) {
		if field, failure := p.checkServer(name, p.MCP[name]); failure != nil {
			problems = append(problems, p.Blame(failure, "mcp", name, field))
		}
	}
	return problems
}

// checkServer returns a server's first fault, and the field that has it.
func (p *Playbook) checkServer(name string, server Server) (field string, failure *fault.Error) {
	switch {
	case !isName(name, "-"):
		return "", fault.New("%q cannot name an MCP server", name).Try("Use letters, digits, hyphens and underscores.")
	case (server.Command == "") == (server.URL == ""):
		return "", fault.New("MCP server %s needs either a command or a url", name).Try("Give it exactly one of them.")
	case server.URL != "":
		field, failure = checkRemoteServer(name, server)
	default:
		field, failure = checkLocalServer(name, server)
	}
	if failure != nil {
		return field, failure
	}
	return "harnesses", p.checkHarnesses(server.Harnesses)
}

func checkRemoteServer(name string, server Server) (field string, failure *fault.Error) {
	address, err := url.Parse(server.URL)
	token := server.BearerToken
	switch {
	case err != nil || address.Scheme != "http" && address.Scheme != "https":
		return "url", fault.New("the url of MCP server %s is malformed", name).Try("Start it with https://.")
	case server.Args != nil || server.Env != nil:
		return "", mixedKeys(name)
	case token != "" && (!isName(token, "") || credential.Find(token) != nil):
		return "bearer_token_env", fault.New("bearer_token_env of MCP server %s is not a variable's name", name).
			Try(passByName)
	case address.User != nil || credential.FindInSetting(server.URL) != nil:
		return "url", fault.New("the url of MCP server %s holds a credential", name).Try(passByName)
	}
	return "", nil
}

func checkLocalServer(name string, server Server) (field string, failure *fault.Error) {
	switch {
	case server.BearerToken != "":
		return "", mixedKeys(name)
	case credential.FindInSetting(server.Command) != nil:
		return "command", fault.New("the command of MCP server %s holds a credential", name).Try(passThroughShell)
	case credential.FindInSetting(commandLine(server)) != nil:
		return "args", fault.New("the args of MCP server %s hold a credential", name).Try(passThroughShell)
	}
	_, fixed := server.Variables()
	for _, variable := range Names(fixed) {
		value := fixed[variable]
		if strings.Contains(value, "${") {
			return "env", fault.New("%s of MCP server %s refers to another variable", variable, name).
				Try(`Not every harness can rename one: write %[1]s = "${%[1]s}".`, variable)
		}
		namedAsSecret := credential.SecretName(variable) && value != ""
		isSecret := namedAsSecret || credential.FindInSetting(value) != nil
		if isSecret && !credential.IsLocalDefault(value) {
			return "env", fault.New("%s of MCP server %s is a secret given by value", variable, name).Try(passByName)
		}
	}
	return "", nil
}

func mixedKeys(name string) *fault.Error {
	return fault.New("MCP server %s mixes the keys of a local and a remote server", name).
		Try("args and env go with command, and bearer_token_env with url.")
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
