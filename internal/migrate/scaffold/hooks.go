package scaffold

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"playbook/internal/content"
	"playbook/internal/harness"
)

// hook is a [hooks.NAME] table.
type hook struct {
	Event     string   `toml:"event"`
	Matcher   string   `toml:"matcher,omitempty"`
	Command   string   `toml:"command"`
	Timeout   string   `toml:"timeout,omitempty"`
	Harnesses []string `toml:"harnesses"`
}

// carryHook keeps a hook to the harnesses that have it, since it was written for their payloads.
func (m *Move) carryHook(b harness.Belonging) (name, stays string) {
	command, scripts, stays := m.survey.hookFolderOf(b).move(b.Hook.Command)
	if stays != "" {
		return "", stays
	}
	for _, name := range content.Names(scripts) {
		if other, taken := m.Repo[name]; taken && !other.Equal(scripts[name]) {
			return "", "the repo has another " + name
		}
	}
	maps.Copy(m.Repo, scripts)
	carried := &hook{Event: b.Hook.Event, Matcher: b.Hook.Matcher, Command: command, Harnesses: []string{b.Owner}}
	if b.Hook.Timeout > 0 {
		carried.Timeout = time.Duration(b.Hook.Timeout).String()
	}
	base := b.Hook.Event
	if files := (content.Hook{Command: command}).Files(); files != nil {
		base = cmp.Or(stem(files[0]), base)
	}
	for n := 1; ; n++ {
		if name = strings.ToLower(base); n > 1 {
			name += "-" + strconv.Itoa(n)
		}
		switch other := m.hooks[name]; {
		case other == nil:
			m.hooks[name] = carried
		case other.Event != carried.Event || other.Matcher != carried.Matcher || other.Command != command || other.Timeout != carried.Timeout:
			continue
		case !slices.Contains(other.Harnesses, b.Owner):
			other.Harnesses = append(other.Harnesses, b.Owner)
		}
		return name, ""
	}
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
