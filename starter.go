// Package playbook holds the starter rules repo that is built into the binary.
package playbook

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
	"testing/fstest"
)

// No pattern may match a name such as work.local.md: go:embed ignores .gitignore,
// and would build a developer's private overlay into the binary.
//
//go:embed playbook/.gitignore playbook/AGENTS.md playbook/playbook.toml
//go:embed playbook/agents/playbook-reviewer.md playbook/skills/*/SKILL.md
//go:embed playbook/automations/factory-sweep.md playbook/instincts/*.yaml
//go:embed playbook/templates/project-rules.md playbook/templates/*.json playbook/templates/*.mjs
//go:embed playbook/templates/golangci.yml playbook/templates/ruff.toml
//go:embed profiles/personal.md profiles/work.md
var embedded embed.FS

// Starter returns the starter as the root of a rules repo: the playbook folder, with profiles inside it.
func Starter() fs.FS { return onDemand(sync.OnceValue(unpack)) }

// onDemand spares the runs that have another source.
type onDemand func() fs.FS

func (files onDemand) Open(name string) (fs.File, error) { return files().Open(name) }

func unpack() fs.FS {
	repo := fstest.MapFS{}
	err := fs.WalkDir(embedded, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := embedded.ReadFile(name)
		repo[strings.TrimPrefix(name, "playbook/")] = &fstest.MapFile{Data: data, Mode: 0o644}
		return err
	})
	if err != nil {
		panic(err) // reading the binary's own data cannot fail
	}
	return repo
}
