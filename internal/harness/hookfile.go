package harness

import (
	"slices"
	"strings"
	"time"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
)

// HookFile is a settings file whose "hooks" object has an array of groups for each event.
type HookFile struct {
	claim.Document
	Commands
	Positional bool          // a group's index means something to the harness
	Unit       time.Duration // of a timeout
	Hint       string        // see claim.Place
	// Translate respells a hook's event and matcher for the harness. It tells the user of what is lost, and may drop the hook.
	Translate func(s *Setup, name string, hook content.Hook) (translated content.Hook, keep bool)
}

// HookGroup is one element of an event's array.
type HookGroup struct {
	Matcher *string       `json:"matcher,omitempty"`
	Hooks   []HookHandler `json:"hooks"`
}

// HookHandler is one command of a group.
type HookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int64  `json:"timeout,omitempty"`
}

func (f HookFile) shape() claim.Shape {
	return claim.Shape{Identity: "command", Within: "hooks", Positional: f.Positional}
}

// Place is where the file's hooks are.
func (f HookFile) Place() claim.Place {
	return claim.Place{Kind: claim.Element, Path: f.Path, Format: f.Format, Key: edit.Key{"hooks"}, Shape: f.shape(), Ours: f.Ours, Hint: f.Hint}
}

// HookNames lists the repo's hooks that are meant for this harness.
func (s *Setup) HookNames() []string {
	return slices.DeleteFunc(content.Names(s.Playbook.Hooks), func(name string) bool { return !s.targets(s.Playbook.Hooks[name].Harnesses) })
}

// InstallHooks claims a group for each of the repo's hooks.
func (f HookFile) InstallHooks(s *Setup) error {
	seen := map[[2]string]int{}
	for _, name := range s.HookNames() {
		hook, keep := s.Playbook.Hooks[name], true
		if f.Translate != nil {
			hook, keep = f.Translate(s, name, hook)
		}
		if !keep || s.Playbook.Private("hooks", name) && !s.Admits("hook "+name, f.Path) {
			continue
		}
		c := f.group(claim.Hooks, "hook "+name, GuardEntry{hook.Event, hook.Matcher, time.Duration(hook.Timeout)}, f.Hook(hook.Command))
		c.Command, c.Private = strings.TrimSpace(hook.Command), s.Playbook.Private("hooks", name)
		c.Item = name
		twins := [2]string{hook.Event, c.ID}
		c.Nth = seen[twins]
		seen[twins]++
		s.Add(c)
	}
	return nil
}

// InstallGuards claims a group for each guard entry.
func (f HookFile) InstallGuards(s *Setup, entries []GuardEntry) error {
	for _, entry := range entries {
		s.Add(f.group(claim.Guards, "guards on "+entry.Event, entry, f.Guard()))
	}
	return nil
}

func (f HookFile) group(part claim.Part, label string, entry GuardEntry, command string) claim.Claim {
	group := HookGroup{Hooks: []HookHandler{{"command", command, int64((entry.Timeout + f.Unit - 1) / f.Unit)}}}
	if entry.Matcher != "" {
		group.Matcher = &entry.Matcher
	}
	c := f.Element(part, label, edit.Key{"hooks", entry.Event}, f.shape(), group)
	c.Ours = f.Ours(command)
	return c
}

// ToolNames splits a matcher that is a plain list of tools. It returns nil for a regular expression, or for every tool.
func ToolNames(matcher string) []string {
	if strings.ContainsAny(matcher, `\.*+?()[]{}^$`) {
		return nil
	}
	names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
	if len(names) == 0 {
		return nil
	}
	return names
}
