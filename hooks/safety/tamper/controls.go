package tamper

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// controls joins those of all harnesses.
func controls(call *hooks.Call) hooks.Controls {
	return hooks.Once(call, func() (joined hooks.Controls) {
		all := call.AllControls()
		for _, one := range all {
			joined.Settings = append(joined.Settings, one.Settings...)
			joined.Generated = append(joined.Generated, one.Generated...)
			joined.Consents = append(joined.Consents, one.Consents...)
		}
		joined.Switches = func(name, text string) (count int) {
			for _, one := range all {
				if one.Switches != nil {
					count += one.Switches(name, text)
				}
			}
			return count
		}
		return joined
	})
}

// isGenerated reports whether path is a plugin or a policy that playbook writes whole.
func isGenerated(call *hooks.Call, path string) bool {
	return slices.ContainsFunc(controls(call).Generated, func(pattern string) bool { return shell.Match("*/"+pattern, filepath.ToSlash(path)) })
}

// holdsGenerated looks where the rest of a pattern would lead from dir.
func holdsGenerated(call *hooks.Call, dir string) bool {
	for _, pattern := range controls(call).Generated {
		for rest := pattern; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
			if isGenerated(call, filepath.Join(dir, rest)) {
				if found, _ := fs.Glob(os.DirFS(dir), rest); found != nil {
					return true
				}
			}
		}
	}
	return false
}
