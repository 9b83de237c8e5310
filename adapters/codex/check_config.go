package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"playbook/adapters/internal/inspect"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
)

// defaultProjectRules is how many bytes of a project's rules Codex reads, unless config.toml says otherwise.
const defaultProjectRules = 32 * 1024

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

// readConfig reports a file that keeps Codex from starting.
func readConfig(in *harness.Inspection, scope harness.Location) (c config, starts bool) {
	c.path = configFile.Path.At(scope)
	if err := c.read(scope); err != nil {
		inspect.Ignored(in, harness.Broken, c.path, err, "Codex does not start")
		return c, false
	}
	return c, true
}

func (c *config) read(scope harness.Location) error {
	document, err := configFile.At(scope).Read()
	if err != nil {
		return err
	}
	whole, err := document.Get(nil)
	if whole == nil {
		return err
	}
	err = json.Unmarshal(whole, c)
	lineOf := func(key ...string) int {
		text, _ := document.Bytes() // Nothing was changed, so nothing can fail.
		return edit.TOMLLine(text, key)
	}
	for _, name := range slices.Backward(content.Names(c.Servers)) {
		// A project's table may only add to the user's.
		if !scope.Shared() && !c.Servers[name].isServer() {
			return fault.New("the MCP server %s has no command or url", name).At(lineOf(serversKey, name), 0).
				Try("Add one, or remove the table.")
		}
	}
	if c.Providers["openai"] != nil {
		return fault.New("it redefines the provider openai").At(lineOf("model_providers", "openai"), 0).
			Try("Give the table another name.")
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.New("%s has the wrong kind of value", mismatch.Field).Try("Correct it, or remove it.")
	}
	return err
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
