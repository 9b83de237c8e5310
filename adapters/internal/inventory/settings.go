package inventory

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"playbook/adapters/internal/target"
	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/credential"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/preview"
)

// Variables adds each variable.
func Variables(v *harness.Inventory, row target.Variables) error {
	file := row.File.At(v.Location)
	if !v.Wants(file.Path) {
		return nil
	}
	document, err := file.Read()
	if err != nil {
		return err
	}
	value, err := document.Get(row.Key)
	if err != nil {
		return fault.From(err).In(file.Path)
	}
	var table map[string]json.RawMessage
	_ = json.Unmarshal(value, &table) // A value of another type sets no variable.
	for _, name := range content.Names(table) {
		c := row.Claim(v.Location, claim.Env, name, table[name])
		if v.Installed(c.Slot, c.Fingerprint()) {
			continue
		}
		b := harness.UserItem{Path: file.Path, Name: name, Digest: c.Fingerprint()}
		b.SetAside = []claim.SetAside{{Slot: c.Slot}}
		b.Text, b.WhyNotCopied = readVariable(name, table[name])
		v.Add(claim.Env, "env "+name, b)
	}
	return nil
}

func readVariable(name string, value json.RawMessage) (text, whyNot string) {
	if json.Unmarshal(value, &text) != nil {
		return text, "its value is not a string"
	}
	setting := name + " = " + string(value)
	if preview.Mask(setting) != setting || credential.FindInSetting(content.Assignment(name, text)) != nil {
		return text, holdsCredential
	}
	if content.CheckVariable(name) != nil {
		return text, "a rules repo may not set it"
	}
	return text, ""
}

// Trust is for a harness that runs only the hooks that the user has approved. Others have the zero value.
type Trust struct {
	// Flag is the option of install that approves playbook's hooks.
	Flag string
	// WhyNot says why the hook at a position of an event's array does not run, or returns "".
	WhyNot func(event string, group, handler int, view json.RawMessage) string
}

// Hooks adds each hook.
func Hooks(v *harness.Inventory, row target.Hooks, trust Trust) error {
	file := row.File.At(v.Location)
	if !v.Wants(file.Path) {
		return nil
	}
	document, err := file.Read()
	if err != nil {
		return err
	}
	for _, event := range row.Events {
		groups, err := document.Elements(edit.Key{"hooks", event})
		if err != nil {
			return fault.From(err).In(file.Path)
		}
		addEvent(v, row, trust, event, groups)
	}
	return nil
}

func addEvent(v *harness.Inventory, row target.Hooks, trust Trust, event string, groups []json.RawMessage) {
	file := row.File.At(v.Location)
	shape := row.Shape()
	var found []harness.UserItem
	seen := map[string]int{}
	whyNot := map[string]string{} // A command is a hook's identity, so those that share one go or stay together.
	for i, group := range groups {
		for j, item := range shape.Members(group) {
			slot := claim.Slot{
				Kind: claim.Element, Path: file.Path, Format: file.Format,
				Key: edit.Key{"hooks", event}, Shape: &shape, ID: item.ID, Nth: seen[item.ID],
			}
			seen[item.ID]++
			digest := claim.ValueFingerprint(shape.Meaning(item.View))
			if row.Commands.Ours(v.Location, item.ID) || v.Installed(slot, digest) {
				continue
			}
			hook, why := readHook(event, item, row.Unit)
			if why == "" && trust.WhyNot != nil {
				why = trust.WhyNot(event, i, j, item.View)
			}
			whyNot[item.ID] = cmp.Or(why, whyNot[item.ID])
			found = append(found, harness.UserItem{
				Path: file.Path, Digest: digest, SetAside: []claim.SetAside{{Slot: slot}}, NeedsFlag: trust.Flag, Hook: hook,
			})
		}
	}
	for _, b := range found {
		b.WhyNotCopied = whyNot[b.Hook.Command]
		v.Add(claim.Hooks, fmt.Sprintf("%s hook `%.60s`", event, maskCommand(b.Hook.Command)), b)
	}
}

func maskCommand(command string) string {
	return preview.Mask(credential.Hide(command, credential.FindInSetting(command)))
}

func readHook(event string, item claim.Member, unit time.Duration) (hook content.Hook, whyNot string) {
	const inexpressible = "playbook.toml cannot express all of its settings"
	hook = content.Hook{Event: event, Command: item.ID}
	if maskCommand(item.ID) != item.ID {
		return hook, holdsCredential
	}
	var group target.HookGroup
	decoder := json.NewDecoder(bytes.NewReader(item.View))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&group) != nil || bytes.Contains(item.View, []byte(content.RepoMark)) {
		return hook, inexpressible
	}
	handler := group.Hooks[0]
	if handler.Type != "command" || item.ID == "" || handler.Timeout < 0 {
		return hook, inexpressible
	}
	if group.Matcher != nil {
		hook.Matcher = *group.Matcher
	}
	hook.Timeout = hooks.Duration(time.Duration(handler.Timeout) * unit)
	return hook, ""
}
