package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"

	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
)

const defaultProjectRules = 32 << 10

// config is the part of a config.toml that decides what Codex loads.
type config struct {
	Features struct {
		Hooks      *bool `json:"hooks"`
		CodexHooks *bool `json:"codex_hooks"`
	} `json:"features"`
	Hooks struct {
		State map[string]hookState `json:"state"`
	} `json:"hooks"`
	Projects map[string]struct {
		Trust string `json:"trust_level"`
	} `json:"projects"`
	MaxProjectRules *int             `json:"project_doc_max_bytes"`
	Servers         map[string]table `json:"mcp_servers"`
	Providers       map[string]table `json:"model_providers"`
	// Shell is here to be refused when a value is not text.
	Shell struct {
		Set map[string]string `json:"set"`
	} `json:"shell_environment_policy"`

	path string
}

type hookState struct {
	TrustedHash string `json:"trusted_hash,omitempty" toml:"trusted_hash,omitempty"`
	Enabled     *bool  `json:"enabled,omitempty" toml:"enabled,omitempty"`
}

// readConfig reports a file that keeps Codex from starting.
func readConfig(in *harness.Inspection, scope harness.Location) (c config, starts bool) {
	c.path = configFile(scope).Path
	document, err := configFile(scope).Read()
	var whole json.RawMessage
	if err == nil {
		whole, err = document.Get(nil)
	}
	if whole != nil {
		err = json.Unmarshal(whole, &c)
	}
	blame := func(failure *fault.Error, key ...string) error {
		text, _ := document.Bytes()
		return failure.At(edit.TOMLLine(text, key), 0)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fault.New("%s has the wrong kind of value", mismatch.Field).Try("Correct it, or remove it.")
	}
	if c.Providers["openai"] != nil {
		err = blame(fault.New("it redefines the provider openai").Try("Give the table another name."), "model_providers", "openai")
	}
	for _, name := range content.Names(c.Servers) {
		// A project's table may only add to the user's.
		if server := c.Servers[name]; !scope.Shared() && server["command"] == nil && server["url"] == nil {
			err = blame(fault.New("the MCP server %s has no command or url", name).Try("Add one, or remove the table."), serversKey, name)
		}
	}
	if err != nil {
		failure := fault.From(err).In(c.path)
		failure.Err = errors.New(failure.Err.Error() + ", so Codex does not start")
		in.Report(harness.Broken, harness.Ignored, failure)
	}
	return c, err == nil
}

// hooksOn is nil where the file has no say.
func (c config) hooksOn() *bool { return cmp.Or(c.Features.Hooks, c.Features.CodexHooks) }

func (c config) maxProjectRules() int {
	if c.MaxProjectRules == nil {
		return defaultProjectRules
	}
	return max(*c.MaxProjectRules, 0)
}

// trustIn is the trust_level of the project that doctor runs in. A worktree has that of its main repo.
func (c config) trustIn(in *harness.Inspection) string {
	dirs := []string{in.WorkDir}
	if found, inside := git.Find(in.WorkDir); inside {
		dirs = append(dirs, found.Root, filepath.Dir(fsutil.Real(found.CommonDir)))
	}
	for _, dir := range dirs {
		for path, project := range c.Projects {
			if project.Trust != "" && filepath.Clean(path) == dir {
				return project.Trust
			}
		}
	}
	return ""
}
