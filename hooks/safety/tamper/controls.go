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

// controls joins the file names and flags of all harnesses.
func controls(call *hooks.Call) hooks.Controls {
	return hooks.Once(call, func() (joined hooks.Controls) {
		for _, harness := range call.AllControls() {
			joined.Settings = append(joined.Settings, harness.Settings...)
			joined.Generated = append(joined.Generated, harness.Generated...)
			joined.Consents = append(joined.Consents, harness.Consents...)
		}
		return joined
	})
}

// countSwitches counts the places that turn any harness's hooks off, in a file's text without its white space.
func countSwitches(call *hooks.Call, path, text string) (count int) {
	for _, harness := range call.AllControls() {
		if harness.Switches != nil {
			count += harness.Switches(filepath.Base(path), text)
		}
	}
	return count
}

// isGenerated reports whether path is a plugin or a policy that playbook writes whole.
func isGenerated(call *hooks.Call, path string) bool {
	matches := func(pattern string) bool { return shell.Match("*/"+pattern, filepath.ToSlash(path)) }
	return slices.ContainsFunc(controls(call).Generated, matches)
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
