package opencode

import (
	"slices"
	"time"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

const (
	noStart    = "OpenCode does not start if it cannot read this file."
	serversKey = "mcp"
)

// configFiles lists the files that OpenCode merges, weakest first. Objects merge by key, but an array replaces another.
func configFiles(at harness.Location) (files []claim.Document) {
	names := []string{"config.json", "opencode.json", "opencode.jsonc"}
	if at.Shared() {
		names = names[1:]
	}
	for _, name := range names {
		files = append(files, claim.Document{Path: at.Path(".", name), Format: edit.LooseJSON})
	}
	return files
}

// configFor picks the file for a key: the one whose value is the user's and holds, or else the weakest, where ours hides nothing.
func configFor(s *harness.Setup, key ...string) claim.Document {
	files := slices.DeleteFunc(configFiles(s.Location), func(file claim.Document) bool { return !fsutil.Exists(file.Path) })
	if len(files) == 0 {
		return claim.Document{Path: s.Path(".", "opencode.json"), Format: edit.LooseJSON}
	}
	if len(files) == 1 {
		return files[0]
	}
	for _, file := range slices.Backward(files) {
		// The planner reports a file that cannot be read.
		text, _ := s.Preview(nil, file.Path)
		if document, err := edit.Parse(file.Format, text); err == nil {
			if value, _ := document.Get(key); value != nil {
				return file
			}
		}
	}
	return files[0]
}

// claimSchema gives a file that playbook creates the key that OpenCode would add, so that uninstall can take all of it away.
func claimSchema(s *harness.Setup) error {
	for _, file := range configFiles(s.Location) {
		if i := slices.IndexFunc(s.Claims, func(c claim.Claim) bool { return c.Path == file.Path }); i >= 0 {
			schema := file.Value(s.Claims[i].Part, edit.Key{"$schema"}, "https://opencode.ai/config.json")
			if _, recorded := s.Record(schema.Slot); recorded || !fsutil.Exists(file.Path) {
				schema.Owner, schema.Quiet = s.Identity.Name, true
				s.Claims = slices.Insert(s.Claims, i, schema)
			}
		}
	}
	return nil
}

type server struct {
	Type        string            `json:"type"`
	Command     []string          `json:"command,omitempty"`
	Environment map[string]string `json:"environment,omitempty"`
	URL         string            `json:"url,omitempty"`
	Headers     map[string]string `json:"headers,omitempty"`
	Timeout     int64             `json:"timeout,omitempty"`
}

func installServers(s *harness.Setup) error {
	for _, name := range s.ServerNames() {
		file := configFor(s, serversKey, name)
		s.Server(file, serversKey, name, func(from content.Server) any {
			to := server{Type: "remote", URL: from.URL}
			if from.BearerToken != "" {
				to.Headers = map[string]string{"Authorization": "Bearer {env:" + from.BearerToken + "}"}
			}
			if from.URL == "" {
				// A server inherits OpenCode's environment. {env:NAME} would paste a secret into the JSON unescaped.
				to.Type, to.Command = "local", append([]string{from.Command}, from.Args...)
				_, to.Environment = from.Variables()
			}
			if s.Wants(claim.Timeouts) && (!s.Playbook.Private("timeouts", "mcp_startup") || !s.Exposed(file.Path)) {
				to.Timeout = time.Duration(s.Playbook.Timeouts.MCPStartup).Milliseconds()
			}
			return to
		})
	}
	startup := time.Duration(s.Playbook.Timeouts.MCPStartup)
	s.ServersMayOmit(map[string]any{"enabled": true, "timeout": startup.Milliseconds()})
	return nil
}
