package codex

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// Codex runs a hook only once the user has trusted it. config.toml then holds a hash of the hook, under a key that
// names its position in hooks.json.

const (
	trustFlag  = "trust-codex-hooks"
	trustUsage = "record Codex's trust in the hooks that this run installs"
)

// hookState is what config.toml holds for one position.
type hookState struct {
	TrustedHash string `json:"trusted_hash,omitempty" toml:"trusted_hash,omitempty"`
	Enabled     *bool  `json:"enabled,omitempty" toml:"enabled,omitempty"`
}

func (s hookState) isEnabled() bool { return s.Enabled == nil || *s.Enabled }

// installUserTrust claims trust for each hook if this run asks for it, or if an earlier one recorded it for that hook.
func installUserTrust(s *harness.Setup, ours []claim.Claim) error {
	asked := s.Options[trustFlag]
	config := configFile.At(s.Location)
	var installed map[string][]json.RawMessage // read once some hook is to be trusted
	claimed := map[string]bool{}
	allTrusted := true
	for _, hook := range ours {
		event := hook.Key[1]
		c := config.Value(hook.Part, nil, trustHash(event, hook.Value))
		if !asked && !s.Recorded(c) {
			allTrusted = false
			continue
		}
		if installed == nil {
			var err error
			installed, err = previewGroups(s, ours)
			if err != nil {
				return err
			}
		}
		c.Label = "trust in " + hook.Label
		c.Force = asked
		c.Private = hook.Private
		for _, key := range trustKeys(s, hook, installed[event]) {
			if !claimed[key] {
				claimed[key] = true
				c.Key = edit.Key{"hooks", "state", key, "trusted_hash"}
				s.Add(c)
			}
		}
	}
	if !allTrusted {
		noteUntrusted(s, "; `playbook sync --"+trustFlag+"` trusts them now.")
	}
	return nil
}

func noteProjectTrust(s *harness.Setup) {
	if s.Options[trustFlag] {
		s.Skip("--"+trustFlag, "trust is each person's own, so a project cannot hold it")
	}
	noteUntrusted(s, ".")
}

func noteUntrusted(s *harness.Setup, ending string) {
	s.Note(harness.Note{
		Kind:          harness.Next,
		Text:          "Codex will ask you to trust the new hooks, and skips them until then" + ending,
		OnlyIfChanged: []claim.Part{claim.Hooks, claim.Guards},
	})
}

// previewGroups gives each event's groups as hooks.json will hold them after this run.
func previewGroups(s *harness.Setup, ours []claim.Claim) (map[string][]json.RawMessage, error) {
	text, err := s.Preview(ours, hookFile.File.Path.At(s.Location))
	var file struct{ Hooks map[string][]json.RawMessage }
	_ = json.Unmarshal(text, &file) // An event of another type holds none of ours.
	return file.Hooks, err
}

// trustKeys names the positions at which an event's groups hold the hook just as it was claimed.
func trustKeys(s *harness.Setup, hook claim.Claim, groups []json.RawMessage) (keys []string) {
	wanted := hook.Fingerprint()
	for group, element := range groups {
		for handler, item := range hook.Shape.Members(element) {
			if claim.ValueFingerprint(hook.Shape.Meaning(item.View)) == wanted {
				keys = append(keys, trustKey(trustedFile(s.Location), hook.Key[1], group, handler))
			}
		}
	}
	return keys
}

// trustedFile is the path by which Codex knows hooks.json. It resolves the links in a folder that its variable names.
func trustedFile(at harness.Location) string {
	if at.Explicit {
		at.Dir = fsutil.Real(at.Dir)
	}
	return hookFile.File.Path.At(at)
}

func trustKey(file, event string, group, handler int) string {
	return fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(event), group, handler)
}

// trustHash is Codex's digest of a group with one handler: compact JSON with sorted keys and the defaults filled in.
func trustHash(event string, value json.RawMessage) string {
	var group target.HookGroup
	_ = json.Unmarshal(value, &group) // It was encoded from this type.
	handler := group.Hooks[0]
	timeout := cmp.Or(handler.Timeout, 600)
	if isClosing(event) {
		timeout = cmp.Or(handler.Timeout, 1)
	}
	text := fmt.Sprintf(`{"event_name":%s,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]`,
		quote(snakeCase(event)), quote(handler.Command), timeout)
	if group.Matcher != nil && !slices.Contains([]string{"Stop", "UserPromptSubmit", "Interrupt"}, event) {
		text += `,"matcher":` + quote(*group.Matcher)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text+"}")))
}

// quote writes a JSON string as Codex does, which leaves the two Unicode separators as they are.
func quote(text string) string {
	unescape := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029")
	return unescape.Replace(string(edit.Encode(text)))
}

func snakeCase(event string) string {
	var name strings.Builder
	for i, r := range event {
		if i > 0 && unicode.IsUpper(r) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}
