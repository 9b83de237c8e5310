package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"

	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// hookTable is a [hooks.NAME] table of playbook.toml.
type hookTable struct {
	hookSettings
	Harnesses []string `toml:"harnesses"`
}

// hookSettings is what two harnesses' hooks must have in common to share a table.
type hookSettings struct {
	Event   string `toml:"event"`
	Matcher string `toml:"matcher,omitempty"`
	Command string `toml:"command"`
	Timeout string `toml:"timeout,omitempty"`
}

// addHook limits a hook to the harnesses that have it now, since it was written for their payloads.
func (d *draft) addHook(b harness.UserItem) (name, whyNot string) {
	command, scripts, whyNot := d.survey.MoveHook(b)
	if whyNot != "" {
		return "", whyNot
	}
	for _, path := range content.Names(scripts) {
		if other, taken := d.files[path]; taken && !other.Equal(scripts[path]) {
			return "", "the repo has another " + path
		}
	}
	maps.Copy(d.files, scripts)

	settings := hookSettings{Event: b.Hook.Event, Matcher: b.Hook.Matcher, Command: command}
	if b.Hook.Timeout > 0 {
		settings.Timeout = time.Duration(b.Hook.Timeout).String()
	}
	name = d.hookName(settings)
	if d.hooks[name] == nil {
		d.hooks[name] = &hookTable{hookSettings: settings}
	}
	d.hooks[name].Harnesses = appendNew(d.hooks[name].Harnesses, b.Owner)
	return name, ""
}

// hookName names a hook for its script or its event, with a number if a different hook has that name.
func (d *draft) hookName(settings hookSettings) string {
	base := settings.Event
	if scripts := content.FilesNamedIn(settings.Command); scripts != nil {
		base = cmp.Or(fsutil.Stem(scripts[0]), base)
	}
	base = strings.ToLower(base)
	name := base
	for n := 2; d.hooks[name] != nil && d.hooks[name].hookSettings != settings; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}
