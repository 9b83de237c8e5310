package target

import (
	"slices"
	"strings"
	"time"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

// Hooks is a harness with a settings file whose "hooks" object has an array of groups for each event.
type Hooks struct {
	File     File
	Commands Commands
	Events   []string      // as playbook.toml spells them
	Unit     time.Duration // of a timeout
	// NoOp is set where a hook's index means something to the harness. It is the JSON of a hook that does nothing,
	// which takes the place of a removed one.
	NoOp string
	// Translate, if set, respells a hook for the harness. It tells the user of what is lost, and may drop the hook.
	Translate func(s *harness.Setup, name string, hook content.Hook) (translated content.Hook, keep bool)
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

// Target implements Row.
func (h Hooks) Target() harness.Target { return harness.Target{Install: h.install, Places: h.Places} }

// Shape says how the groups are told apart.
func (h Hooks) Shape() claim.Shape {
	return claim.Shape{Identity: "command", Nested: "hooks", Positional: h.NoOp != "", NoOp: h.NoOp}
}

// Places lists where the hooks are.
func (h Hooks) Places(at harness.Location) []claim.Place {
	return h.File.Path.as(at, claim.Place{
		Kind: claim.Element, Format: h.File.Format, Hint: h.File.Hint,
		Key: edit.Key{"hooks"}, Shape: h.Shape(),
		Ours: func(command string) bool { return h.Commands.Ours(at, command) },
	})
}

// install claims a group for each of the repo's hooks.
func (h Hooks) install(s *harness.Setup) error {
	type identity struct{ event, command string }
	claimed := map[identity]int{}
	for _, name := range s.HookNames() {
		hook := s.Playbook.Hooks[name]
		keep := HasEvent(s, name, h.Events)
		if keep && h.Translate != nil {
			hook, keep = h.Translate(s, name, hook)
		}
		if !keep {
			continue
		}
		entry := harness.GuardEntry{Event: hook.Event, Matcher: hook.Matcher, Timeout: time.Duration(hook.Timeout)}
		c := h.Claim(s.Location, claim.Hooks, "hook "+name, entry, h.Commands.Hook(s.Location, hook.Command))
		c.Item = name
		c.Command = strings.TrimSpace(hook.Command)
		c.Nth = claimed[identity{hook.Event, c.ID}]
		if s.AddSetting(c, "hooks", name) {
			claimed[identity{hook.Event, c.ID}]++
		}
	}
	return nil
}

// HasEvent reports whether the event of one of the repo's hooks is among a harness's, and tells the user if not.
func HasEvent(s *harness.Setup, hook string, events []string) bool {
	event := s.Playbook.Hooks[hook].Event
	if !slices.Contains(events, event) {
		s.Skip("hook "+hook, "%s has no %s event", s.Identity.Title, event)
		return false
	}
	return true
}

// Claim is a group that runs one command as it is written.
func (h Hooks) Claim(
	at harness.Location, part claim.Part, label string, entry harness.GuardEntry, command string,
) claim.Claim {
	group := HookGroup{Hooks: []HookHandler{{"command", command, RoundUp(entry.Timeout, h.Unit)}}}
	if entry.Matcher != "" {
		group.Matcher = &entry.Matcher
	}
	c := h.File.At(at).Element(part, label, edit.Key{"hooks", entry.Event}, h.Shape(), group)
	c.Ours = h.Commands.Ours(at, command)
	return c
}

// RoundUp counts a length of time in whole units.
func RoundUp(length, unit time.Duration) int64 { return int64((length + unit - 1) / unit) }
