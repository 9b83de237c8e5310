package content

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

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
	Disable       []string             `json:"disable,omitempty" doc:"Items to leave out, as KIND:NAME."`
	InlineTracked bool                 `json:"inline_tracked,omitempty" doc:"Inline the shared rules even in a file that git tracks."`
	Env           map[string]string    `json:"env,omitempty" doc:"Variables for the agents' shells."`
	Timeouts      Timeouts             `json:"timeouts,omitzero" doc:"How long harnesses wait."`
	Hooks         map[string]Hook      `json:"hooks,omitempty" doc:"The repo's own hooks, by name."`
	Guards        hooks.Settings       `json:"guards,omitzero" doc:"Settings of the built-in guards."`
	Ledger        hooks.LedgerSettings `json:"ledger,omitzero" doc:"The record of the guards' stops and warnings."`
	MCP           map[string]Server    `json:"mcp,omitempty" doc:"MCP servers, by name."`
	Permissions   Permissions          `json:"permissions,omitzero" doc:"Permission rules such as Bash(terraform apply *). The lists of all layers add up."`
}

// Names returns a table's keys in order.
func Names[T any](table map[string]T) []string { return slices.Sorted(maps.Keys(table)) }

// delimiter joins the steps of a key for koanf. A dot would not do, since names may hold dots.
const delimiter = "\x00"

func (p *Playbook) loadSettings() (err error) {
	p.merged = koanf.New(delimiter)
	p.layers, err = p.readLayers(settingsFile)
	if err != nil {
		return err
	}
	for i := range p.layers {
		if err := p.reportOrStop(p.mergeLayer(&p.layers[i])); err != nil {
			return err
		}
	}
	if values := p.merged.Raw(); len(values) > 0 {
		if err := json.Unmarshal(edit.Encode(values), &p.Settings); err != nil {
			return err
		}
	}
	if err := p.reportOrStop(p.checkDisable()...); err != nil {
		return err
	}
	p.setDefaultTimeouts()
	p.disableSettings()
	return p.reportOrStop(slices.Concat(p.checkVariables(), p.checkHooks(), p.checkServers(), p.checkPermissions())...)
}

func (p *Playbook) mergeLayer(l *layer) error {
	// The editor's parser names the place of an error, and bounds the depth.
	if _, err := edit.Parse(edit.TOML, l.text); err != nil {
		return fault.From(err).In(l.path())
	}
	loaded := koanf.New(delimiter)
	if err := loaded.Load(rawbytes.Provider(l.text), toml.Parser()); err != nil {
		return fault.From(err).In(l.path()).Try("Correct the TOML.")
	}
	if err := p.dropFaultyValues(l, loaded); err != nil {
		return err
	}
	if err := p.extendLists(loaded); err != nil {
		return err
	}
	return p.merged.Merge(loaded)
}

// dropFaultyValues sets l.values. Where loading goes on after a fault, it takes that value out and checks the rest.
func (p *Playbook) dropFaultyValues(l *layer, loaded *koanf.Koanf) error {
	l.values = loaded.Raw() // a copy
	for {
		key, problem := l.checkTable(nil, l.values, p.input.Fields())
		if problem == nil {
			return nil
		}
		if err := p.reportOrStop(problem); err != nil {
			return err
		}
		removed := l.remove(key)
		loaded.Delete(strings.Join(removed, delimiter))
	}
}

// extendLists puts the weaker layers' elements before a layer's own, in the lists that add up.
func (p *Playbook) extendLists(loaded *koanf.Koanf) error {
	additive := []edit.Key{{"disable"}, {"permissions", "allow"}, {"permissions", "ask"}, {"permissions", "deny"}}
	for _, key := range additive {
		path := strings.Join(key, delimiter)
		if !loaded.Exists(path) {
			continue
		}
		var all []string
		seen := map[string]bool{}
		for _, element := range append(p.merged.Strings(path), loaded.Strings(path)...) {
			if !seen[element] {
				seen[element] = true
				all = append(all, element)
			}
		}
		if err := loaded.Set(path, all); err != nil {
			return err
		}
	}
	return nil
}

// remove deletes the value at key, or the whole list that it lies in. It returns the key of what went.
func (l *layer) remove(key edit.Key) edit.Key {
	for l.lookUp(key) == nil {
		key = key[:len(key)-1]
	}
	table, _ := l.lookUp(key[:len(key)-1]).(map[string]any)
	delete(table, key[len(key)-1])
	return key
}

// lists reports whether the layer's list at key holds an element.
func (l layer) lists(key edit.Key, element string) bool {
	elements, _ := l.lookUp(key).([]any)
	return slices.Contains(elements, any(element))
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

// blameElement places a failure at the layer whose list at key holds an element.
func (p *Playbook) blameElement(failure *fault.Error, element string, key ...string) *fault.Error {
	for _, l := range p.layers {
		if l.lists(key, element) {
			return l.blame(failure, key)
		}
	}
	return failure
}

func (l layer) blame(failure *fault.Error, key edit.Key) *fault.Error {
	return failure.In(l.path()).At(edit.TOMLLine(l.text, key), 0)
}

func unknown(what, name string, known []string) *fault.Error {
	return fault.New("unknown %s %q", what, name).Try("Did you mean %q?", fault.Nearest(name, known))
}

func (p *Playbook) checkHarnesses(names []string) *fault.Error {
	for _, name := range names {
		if !slices.Contains(p.input.Harnesses, name) {
			return unknown("harness", name, p.input.Harnesses)
		}
	}
	return nil
}

// isName reports whether a name has only ASCII letters, digits, underscores and the characters in alsoAllowed.
func isName(name, alsoAllowed string) bool {
	const wordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	return name != "" && strings.Trim(name, wordCharacters+alsoAllowed) == ""
}
