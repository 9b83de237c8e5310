package harness

import (
	"cmp"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
)

// ServerNames lists the repo's MCP servers that are meant for this harness.
func (s *Setup) ServerNames() []string {
	return slices.DeleteFunc(content.Names(s.Playbook.MCP), func(name string) bool { return !s.targets(s.Playbook.MCP[name].Harnesses) })
}

// Servers claims each MCP server under one key of a document, in the form that render gives it.
func (s *Setup) Servers(document claim.Document, key string, render func(content.Server) any) {
	for _, name := range s.ServerNames() {
		s.Server(document, key, name, render)
	}
}

// Server is Servers for one of them.
func (s *Setup) Server(document claim.Document, key, name string, render func(content.Server) any) {
	repo := s.Repo()
	if s.Shared() {
		repo = s.Show(repo)
	}
	server := s.Playbook.MCP[name]
	runs := cmp.Or(server.URL, strings.Join(append([]string{server.Command}, server.Args...), " "))
	server.Command, server.Args = strings.ReplaceAll(server.Command, content.RepoMark, repo), slices.Clone(server.Args)
	for i, arg := range server.Args {
		server.Args[i] = strings.ReplaceAll(arg, content.RepoMark, repo)
	}
	c := document.Value(claim.MCP, edit.Key{key, name}, render(server))
	c.Label, c.Command, c.Private = "MCP server "+name, runs, s.Playbook.Private("mcp", name)
	c.Item = name
	s.Add(c)
}

// Variables claims each variable of [env] under a key of a document.
func (s *Setup) Variables(document claim.Document, key ...string) {
	for _, name := range content.Names(s.Playbook.Env) {
		c := document.Value(claim.Env, append(slices.Clone(key), name), s.Playbook.Env[name])
		c.Label, c.Private = "env "+name, s.Playbook.Private("env", name)
		c.Item = name
		s.Add(c)
	}
}
