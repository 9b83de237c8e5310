package codex

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

const trustFlag = "trust-codex-hooks"

// settleTrust claims trust for each hook when this run asks for it, or when an earlier one recorded it for that very hook.
func settleTrust(s *harness.Setup, ours []claim.Claim) error {
	asked := s.Options[trustFlag]
	if asked && s.Shared() {
		s.Skip("--"+trustFlag, "trust is each person's own, so a project cannot hold it")
	}
	var installed map[string][]json.RawMessage
	untrusted := false
	claimed := map[string]bool{}
	config := configFile(s.Location)
	if s.Shared() || !asked && !slices.ContainsFunc(s.Records, func(r receipt.Record) bool { return r.Path == config.Path }) {
		ours, untrusted = nil, true
	}
	for _, hook := range ours {
		event := hook.Key[1]
		c := config.Value(hook.Part, nil, trustHash(event, hook.Value))
		if !asked && !s.Recorded(c) {
			untrusted = true
			continue
		}
		if installed == nil {
			text, err := s.Preview(ours, hook.Path)
			if err != nil {
				return err
			}
			var file struct{ Hooks map[string][]json.RawMessage }
			_ = json.Unmarshal(text, &file) // An event of another type holds none of ours.
			installed = file.Hooks
		}
		for _, key := range trustKeys(s, hook, installed[event]) {
			if !claimed[key] {
				claimed[key] = true
				c.Key, c.Label, c.Force = edit.Key{"hooks", "state", key, "trusted_hash"}, "trust in "+hook.Label, asked
				c.Private = hook.Private
				s.Add(c)
			}
		}
	}
	if untrusted {
		text := "Codex will ask you to trust the new hooks, and skips them until then"
		if !s.Shared() {
			text += "; `playbook sync --" + trustFlag + "` trusts them now"
		}
		s.Note(harness.Note{Kind: harness.Next, Text: text + ".", After: []claim.Part{claim.Hooks, claim.Guards}})
	}
	return nil
}

// trustKeys names the positions at which an event's groups hold the hook just as it was claimed.
func trustKeys(s *harness.Setup, hook claim.Claim, groups []json.RawMessage) (keys []string) {
	wanted := hook.Fingerprint()
	for group, element := range groups {
		for handler, item := range hook.Shape.Items(element) {
			if claim.ValueFingerprint(hook.Shape.Meaning(item.View)) == wanted {
				keys = append(keys, trustKey(s.Location, hook.Key[1], group, handler))
			}
		}
	}
	return keys
}

func trustKey(at harness.Location, event string, group, handler int) string {
	dir := at.Dir
	if at.Explicit {
		dir = fsutil.Real(dir)
	}
	return fmt.Sprintf("%s:%s:%d:%d", filepath.Join(dir, "hooks.json"), snakeCase(event), group, handler)
}

// trustHash is Codex's digest of a group with one handler: compact JSON with sorted keys and the defaults filled in.
func trustHash(event string, value json.RawMessage) string {
	var group harness.HookGroup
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
	return strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029").Replace(string(edit.Encode(text)))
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
