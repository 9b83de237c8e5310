package content

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/knadh/koanf/parsers/toml/v2"
	"github.com/knadh/koanf/providers/rawbytes"
	"github.com/knadh/koanf/v2"

	"playbook/hooks"
	"playbook/internal/edit"
	"playbook/internal/fault"
)

// Settings is playbook.toml, and a profile's or an overlay's TOML file.
type Settings struct {
	Schema        string               `json:"$schema,omitempty" doc:"The JSON Schema for editors to check this file with."`
	Disable       []string             `json:"disable,omitempty" doc:"Items to leave out, as KIND:NAME. The kinds are skill, agent, hook, guard, env, timeout, mcp and instinct."`
	InlineTracked bool                 `json:"inline_tracked,omitempty" doc:"Inline the shared rules even in a file that git tracks."`
	Env           map[string]string    `json:"env,omitempty" doc:"Variables for the agents' shells."`
	Timeouts      Timeouts             `json:"timeouts,omitzero" doc:"How long harnesses wait."`
	Hooks         map[string]Hook      `json:"hooks,omitempty" doc:"The repo's own hooks, by name."`
	Guards        hooks.Settings       `json:"guards,omitzero" doc:"Settings of the built-in guards."`
	Ledger        hooks.LedgerSettings `json:"ledger,omitzero" doc:"The record of the guards' stops and warnings."`
	MCP           map[string]Server    `json:"mcp,omitempty" doc:"MCP servers, by name."`
	Permissions   Permissions          `json:"permissions,omitzero" doc:"Permission rules such as Bash(terraform apply *). The lists of all layers add up."`
}

// Timeouts is [timeouts]. After loading, zero means disabled.
type Timeouts struct {
	StreamIdle hooks.Duration `json:"stream_idle,omitempty" doc:"How long a model's stream may stay silent. Default: 5m."`
	MCPStartup hooks.Duration `json:"mcp_startup,omitempty" doc:"How long an MCP server may take to start. Default: 2m."`
	Shell      hooks.Duration `json:"shell,omitempty" doc:"How long a shell command runs in the foreground. Default: 2m."`
}

// Hook is one [hooks.NAME].
type Hook struct {
	Event     string         `json:"event,omitempty" doc:"The event, such as PreToolUse."`
	Matcher   string         `json:"matcher,omitempty" doc:"The tools that it applies to, such as Bash or Edit|Write. Default: all."`
	Command   string         `json:"command,omitempty" doc:"A shell command. {repo} becomes the quoted path of the rules repo."`
	Timeout   hooks.Duration `json:"timeout,omitempty" doc:"How long it may run, such as 10s. Default: the harness's own."`
	Harnesses []string       `json:"harnesses,omitempty" doc:"Default: every harness that has the event."`
}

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

// Permissions is [permissions].
type Permissions struct {
	Allow []string `json:"allow,omitempty" doc:"Run without asking."`
	Ask   []string `json:"ask,omitempty" doc:"Ask first."`
	Deny  []string `json:"deny,omitempty" doc:"Refuse."`
}

// Permission is one rule of [permissions].
type Permission struct {
	Decision string // allow, ask or deny
	Rule     string
	Private  bool
}

// DeniedCommand returns the pattern of a deny rule on commands, such as "git push *", or "" for any other rule.
func (p Permission) DeniedCommand() string {
	pattern, isCommand := strings.CutPrefix(p.Rule, "Bash(")
	switch {
	case p.Decision != "deny":
		return ""
	case p.Rule == "Bash":
		return "*"
	case isCommand:
		return strings.TrimSpace(strings.TrimSuffix(pattern, ")"))
	}
	return ""
}

// CommandPrefix returns the literal words of a rule such as Bash(git push *), or nil for any other rule.
func (p Permission) CommandPrefix() []string {
	command, isCommand := strings.CutPrefix(strings.TrimSuffix(p.Rule, ")"), "Bash(")
	command = strings.TrimSuffix(strings.TrimSuffix(command, ":*"), " *")
	special := func(r rune) bool {
		return r < ' ' || r == '\u2028' || r == '\u2029' || strings.ContainsRune("*?\"'`$\\|&;<>()", r)
	}
	if !isCommand || strings.TrimSpace(command) == "" || strings.ContainsFunc(command, special) {
		return nil
	}
	return strings.Fields(command)
}

// Names returns a table's keys in order.
func Names[T any](table map[string]T) []string { return slices.Sorted(maps.Keys(table)) }

// merged is all layers as one tree.
type merged = *koanf.Koanf

// Names may hold dots, so koanf is given a delimiter that they cannot hold.
const delimiter = "\x00"

func additiveLists() []edit.Key {
	return []edit.Key{{"disable"}, {"permissions", "allow"}, {"permissions", "ask"}, {"permissions", "deny"}}
}

func (p *Playbook) loadSettings(in Input) (err error) {
	if p.layers, err = p.readLayers(in, "playbook.toml", ".toml"); err != nil {
		return err
	}
	p.merged = koanf.New(delimiter)
	for i := range p.layers {
		if err := p.mergeLayer(&p.layers[i], in); in.stopAt(err) != nil {
			return err
		}
	}
	if values := p.merged.Raw(); len(values) > 0 {
		if err := json.Unmarshal(edit.Encode(values), &p.Settings); err != nil {
			return err
		}
	}
	if err := p.checkDisable(in); err != nil {
		return err
	}
	p.applyDisable()
	return p.checkSettings(in)
}

func (p *Playbook) mergeLayer(l *layer, in Input) error {
	// The editor's parser names the place of an error, and bounds the depth.
	if _, err := edit.Parse(edit.TOML, l.text); err != nil {
		return fault.From(err).In(l.path)
	}
	loaded := koanf.New(delimiter)
	if err := loaded.Load(rawbytes.Provider(l.text), toml.Parser()); err != nil {
		return fault.From(err).In(l.path).Try("Correct the TOML.")
	}
	l.values = loaded.Raw()
	// A faulty value is taken out, so that the rest of the file can be checked.
	for key, problem := l.checkShape(in.Vocabulary); problem != nil; key, problem = l.checkShape(in.Vocabulary) {
		if err := in.stopAt(problem); err != nil {
			return err
		}
		for l.lookUp(key) == nil { // It lies inside a list.
			key = key[:len(key)-1]
		}
		table, _ := l.lookUp(key[:len(key)-1]).(map[string]any)
		delete(table, key[len(key)-1])
		loaded.Delete(strings.Join(key, delimiter))
	}
	for _, key := range additiveLists() {
		if path := strings.Join(key, delimiter); loaded.Exists(path) {
			all := p.merged.Strings(path)
			seen := make(map[string]bool, len(all))
			all = slices.DeleteFunc(append(all, loaded.Strings(path)...), func(item string) bool {
				defer func() { seen[item] = true }()
				return seen[item]
			})
			if err := loaded.Set(path, all); err != nil {
				return err
			}
		}
	}
	return p.merged.Merge(loaded)
}

// Table decodes a harness's own table.
func (p *Playbook) Table(name string, into any) error {
	return json.Unmarshal(edit.Encode(p.merged.Get(name)), into)
}

func (l layer) lookUp(key edit.Key) (value any) {
	value = l.values
	for _, step := range key {
		table, _ := value.(map[string]any)
		value = table[step]
	}
	return value
}

// Sets reports whether any layer has the setting at key, so that it is not just the default.
func (p *Playbook) Sets(key ...string) bool {
	return slices.ContainsFunc(p.layers, func(l layer) bool { return l.lookUp(key) != nil })
}

// Private reports whether an overlay has a say in the setting at key.
func (p *Playbook) Private(key ...string) bool {
	return slices.ContainsFunc(p.layers, func(l layer) bool { return l.private && l.lookUp(key) != nil })
}

// PermissionRules lists [permissions], strictest first.
func (p *Playbook) PermissionRules() (rules []Permission) {
	for i, list := range [][]string{p.Permissions.Deny, p.Permissions.Ask, p.Permissions.Allow} {
		decision, shared := []string{"deny", "ask", "allow"}[i], map[any]bool{}
		for _, l := range p.layers {
			own, _ := l.lookUp(edit.Key{"permissions", decision}).([]any)
			for _, rule := range own {
				shared[rule] = shared[rule] || !l.private
			}
		}
		for _, rule := range list {
			rules = append(rules, Permission{decision, rule, !shared[rule]})
		}
	}
	return rules
}

// Blame places a failure at the strongest layer that sets key, or as much of it as any does.
func (p *Playbook) Blame(failure *fault.Error, key ...string) *fault.Error {
	for ; len(key) > 0; key = key[:len(key)-1] {
		for _, l := range slices.Backward(p.layers) {
			if l.lookUp(key) != nil {
				return l.blame(failure, key)
			}
		}
	}
	return failure
}

// blameItem places a failure at the layer whose list holds item.
func (p *Playbook) blameItem(failure *fault.Error, item string, key ...string) *fault.Error {
	for _, l := range p.layers {
		if items, _ := l.lookUp(key).([]any); slices.Contains(items, any(item)) {
			return l.blame(failure, key)
		}
	}
	return failure
}

func (l layer) blame(failure *fault.Error, key edit.Key) *fault.Error {
	return failure.In(l.path).At(edit.TOMLLine(l.text, key), 0)
}

// Disables reports whether `disable` names an item.
func (p *Playbook) Disables(kind, name string) bool { return slices.Contains(p.Disable, kind+":"+name) }

// disables is Disables for an item that the repo has.
func (p *Playbook) disables(kind, name string) bool {
	if !p.Disables(kind, name) {
		return false
	}
	p.Disabled = append(p.Disabled, kind+":"+name)
	return true
}

func (p *Playbook) applyDisable() {
	maps.DeleteFunc(p.Env, func(name, _ string) bool { return p.disables("env", name) })
	maps.DeleteFunc(p.Hooks, func(name string, _ Hook) bool { return p.disables("hook", name) })
	maps.DeleteFunc(p.MCP, func(name string, _ Server) bool { return p.disables("mcp", name) })
	slices.Sort(p.Disabled)
	settle := func(name string, timeout *hooks.Duration, standard time.Duration) {
		if *timeout = hooks.Duration(hooks.Or(*timeout, standard)); p.disables("timeout", name) {
			*timeout = 0
		}
	}
	settle("stream_idle", &p.Timeouts.StreamIdle, 5*time.Minute)
	settle("mcp_startup", &p.Timeouts.MCPStartup, 2*time.Minute)
	settle("shell", &p.Timeouts.Shell, 2*time.Minute)
}

// Policy compiles what the guards need to know.
func (p *Playbook) Policy() hooks.Policy {
	policy := hooks.Policy{Version: hooks.PolicyVersion, Guards: p.Guards, Ledger: p.Ledger}
	for _, item := range p.Disable {
		if name, ok := strings.CutPrefix(item, "guard:"); ok {
			policy.Disabled = append(policy.Disabled, name)
		}
	}
	for _, agent := range p.Agents {
		if agent.ReadOnly() {
			policy.ReadOnlyAgents = append(policy.ReadOnlyAgents, agent.Name)
		}
	}
	return policy
}
