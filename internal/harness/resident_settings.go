package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/credential"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/preview"
)

const holdsCredential = "it holds a credential"

// Variables adds each variable of the table at key.
func (v *Inventory) Variables(file claim.Document, key ...string) error {
	if !v.wants(file.Path) {
		return nil
	}
	document, err := file.Read()
	if err != nil {
		return err
	}
	value, err := document.Get(key)
	if err != nil {
		return fault.From(err).In(file.Path)
	}
	var table map[string]json.RawMessage
	_ = json.Unmarshal(value, &table) // A value of another type sets no variable.
	for _, name := range content.Names(table) {
		c := file.Value(claim.Env, append(slices.Clone(key), name), table[name])
		b := Belonging{Path: file.Path, Name: name, Digest: c.Fingerprint(), Lift: []claim.Eviction{{Slot: c.Slot}}}
		if v.installed(c.Slot, b.Digest) {
			continue
		}
		switch setting := name + " = " + string(table[name]); {
		case json.Unmarshal(table[name], &b.Text) != nil:
			b.Stays = "its value is not a string"
		case preview.Mask(setting) != setting, credential.FindInSetting(content.Assignment(name, b.Text)) != nil:
			b.Stays = holdsCredential
		case content.CheckVariable(name) != nil:
			b.Stays = "a rules repo may not set it"
		}
		v.add(claim.Env, "env "+name, b)
	}
	return nil
}

// HookVet says why the hook at a position of an event's array cannot be carried, or returns "".
type HookVet func(event string, group, handler int, view json.RawMessage) string

// Hooks adds each hook of a file. flag is what their replacements need of install, if anything.
func (v *Inventory) Hooks(file HookFile, events []string, flag string, vet HookVet) error {
	if !v.wants(file.Path) {
		return nil
	}
	document, err := file.Read()
	if err != nil {
		return err
	}
	for _, event := range events {
		key, shape := edit.Key{"hooks", event}, file.shape()
		groups, err := document.Elements(key)
		if err != nil {
			return fault.From(err).In(file.Path)
		}
		var found []Belonging
		seen, stays := map[string]int{}, map[string]string{}
		for i, group := range groups {
			for j, item := range shape.Items(group) {
				slot := claim.Slot{Kind: claim.Element, Path: file.Path, Format: file.Format, Key: key, Shape: &shape, ID: item.ID, Nth: seen[item.ID]}
				b := Belonging{Path: file.Path, Digest: claim.ValueFingerprint(shape.Meaning(item.View)), Lift: []claim.Eviction{{Slot: slot}}, Flag: flag}
				if seen[item.ID]++; file.Ours(item.ID) || v.installed(slot, b.Digest) {
					continue
				}
				if b.Hook, b.Stays = file.readHook(event, item); b.Stays == "" && vet != nil {
					b.Stays = vet(event, i, j, item.View)
				}
				if found = append(found, b); b.Stays != "" {
					stays[item.ID] = b.Stays
				}
			}
		}
		for _, b := range found {
			// A command is a hook's identity, so those that share one go or stay together.
			b.Stays = stays[b.Hook.Command]
			v.add(claim.Hooks, fmt.Sprintf("%s hook `%.60s`", event, maskCommand(b.Hook.Command)), b)
		}
	}
	return nil
}

func maskCommand(command string) string {
	return preview.Mask(credential.Hide(command, credential.FindInSetting(command)))
}

func (f HookFile) readHook(event string, item claim.Item) (hook content.Hook, stays string) {
	hook = content.Hook{Event: event, Command: item.ID}
	var group HookGroup
	decoder := json.NewDecoder(bytes.NewReader(item.View))
	decoder.DisallowUnknownFields()
	switch {
	case maskCommand(item.ID) != item.ID:
		return hook, holdsCredential
	case decoder.Decode(&group) != nil || group.Hooks[0].Type != "command" || item.ID == "" || group.Hooks[0].Timeout < 0 || bytes.Contains(item.View, []byte(content.RepoMark)):
		return hook, "playbook.toml cannot express all of its settings"
	case group.Matcher != nil:
		hook.Matcher = *group.Matcher
	}
	hook.Timeout = hooks.Duration(time.Duration(group.Hooks[0].Timeout) * f.Unit)
	return hook, ""
}
