package opencode

import (
	"slices"
	"time"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

const noStart = "OpenCode does not start if it cannot read this file."

// mergedFiles is settings that are merged from several files, weakest first.
// Objects merge by key, but an array replaces another.
type mergedFiles []target.File

var (
	usualConfig = target.File{
		Path: target.Path{User: "opencode.json", Project: "opencode.json"}, Format: edit.LooseJSON, Hint: noStart,
	}
	config = mergedFiles{
		{Path: target.Path{User: "config.json"}, Format: edit.LooseJSON, Hint: noStart},
		usualConfig,
		{Path: target.Path{User: "opencode.jsonc", Project: "opencode.jsonc"}, Format: edit.LooseJSON, Hint: noStart},
	}
)

// at lists the files that are read at a location.
func (m mergedFiles) at(at harness.Location) (files []claim.Document) {
	for _, file := range m {
		if document := file.At(at); document.Path != "" {
			files = append(files, document)
		}
	}
	return files
}

// Places implements target.Settings. An element of an array is playbook's if it names the composed rules.
func (m mergedFiles) Places(at harness.Location) (places []claim.Place) {
	isOurs := func(listed string) bool { return listed == at.Show(at.RulesFile()) }
	for _, file := range m.at(at) {
		place := claim.Place{Kind: claim.Element, Path: file.Path, Format: file.Format, Hint: noStart, Ours: isOurs}
		places = append(places, place)
	}
	return places
}

// For implements target.Settings. It picks the strongest file in which the user has a value at the key, or else the
// weakest that exists, where playbook's value hides nothing.
func (m mergedFiles) For(s *harness.Setup, key ...string) claim.Document {
	files := slices.DeleteFunc(m.at(s.Location), func(file claim.Document) bool { return !fsutil.Exists(file.Path) })
	if len(files) == 0 {
		return usualConfig.At(s.Location)
	}
	for _, file := range slices.Backward(files[1:]) {
		text, _ := s.Preview(nil, file.Path) // The planner reports a file that cannot be read.
		document, err := edit.Parse(file.Format, text)
		if err != nil {
			continue
		}
		if value, _ := document.Get(key); value != nil {
			return file
		}
	}
	return files[0]
}

// claimSchema gives a file that playbook creates the key that OpenCode would add, so that uninstall can remove it all.
func claimSchema(s *harness.Setup) error {
	for _, file := range config.at(s.Location) {
		first := slices.IndexFunc(s.Claims, func(c claim.Claim) bool { return c.Path == file.Path })
		if first < 0 {
			continue
		}
		schema := file.Value(s.Claims[first].Part, edit.Key{"$schema"}, "https://opencode.ai/config.json")
		if _, recorded := s.Record(schema.Slot); recorded || !fsutil.Exists(file.Path) {
			schema.Owner = s.Identity.Name
			schema.Fallback = true
			s.Claims = slices.Insert(s.Claims, first, schema)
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

func renderServer(from content.Server, startup time.Duration) any {
	to := server{Type: "remote", URL: from.URL, Timeout: startup.Milliseconds()}
	if from.BearerToken != "" {
		to.Headers = map[string]string{"Authorization": "Bearer {env:" + from.BearerToken + "}"}
	}
	if from.URL == "" {
		to.Type = "local"
		to.Command = from.Words()
		// A server inherits OpenCode's environment. {env:NAME} would paste a secret into the JSON unescaped.
		_, to.Environment = from.Variables()
	}
	return to
}

func omissible(startup time.Duration) any {
	return map[string]any{"enabled": true, "timeout": startup.Milliseconds()}
}
