package receipt

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"playbook/internal/claim"
)

func TestItemsSurviveStoring(t *testing.T) {
	tests := []struct {
		part        claim.Part
		path, label string
		item        string
		stored      bool // the file has an "item" key
	}{
		{claim.Skills, "skills/v1.2", "", "v1.2", false},
		{claim.Agents, "agents/scout.toml", "", "scout", false},
		{claim.Hooks, "settings.json", "hook audit", "audit", false},
		{claim.Env, "settings.json", "env TEAM", "TEAM", false},
		{claim.MCP, "settings.json", "MCP server my docs", "my docs", false},
		{claim.Instincts, "index.json", "instinct small-steps", "small-steps", false},
		{claim.Guards, "settings.json", "guards on Stop", "", false},
		{claim.Hooks, "config.toml", "trust in hook audit", "", false},
		{claim.Rules, "AGENTS.md", "rules", "", false},
		{claim.Hooks, "config.toml", "trust in hook audit", "audit", true},
		{claim.Agents, "agents/team-scout.md", "", "team/scout", true},
	}
	for _, test := range tests {
		t.Run(test.path+" "+test.label, func(t *testing.T) {
			dir := t.TempDir()
			store := Store{File: filepath.Join(dir, "receipt"), Journal: filepath.Join(dir, "journal"), Base: dir}
			records := []Record{{
				Slot:   claim.Slot{Kind: claim.Entry, Path: filepath.Join(dir, test.path)},
				Origin: claim.Origin{Part: test.part, Item: test.item, Label: test.label},
			}}

			text := store.Encode(Journal{Receipt: Receipt{Records: records}})
			if bytes.Contains(text, []byte(`"item"`)) != test.stored {
				t.Errorf(`want an "item" key: %t, in %s`, test.stored, text)
			}
			if records[0].Item != test.item {
				t.Errorf("Encode changed the caller's item to %q", records[0].Item)
			}

			if err := os.WriteFile(store.File, text, 0o600); err != nil {
				t.Fatal(err)
			}
			loaded, _, err := store.Load()
			if err != nil {
				t.Fatal(err)
			}
			if got := loaded.Records[0].Item; got != test.item {
				t.Errorf("loaded the item %q, want %q", got, test.item)
			}
		})
	}
}

func TestAStoredPositionalShapeGetsItsNoOp(t *testing.T) {
	store := Store{File: filepath.Join(t.TempDir(), "receipt.json"), Base: t.TempDir()}
	const shape = `"shape":{"within":"hooks","positional":true}`
	const slot = `"kind":"element","path":"hooks.json","format":"json","key":["hooks","Stop"],` + shape
	text := `{"version":1,"records":[{` + slot + `}],"evicted":[{` + slot + `,"original":"a","pieces":[{` + shape + `}]}]}`
	if err := os.WriteFile(store.File, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, _, err := store.Load()
	if err != nil {
		t.Fatal(err)
	}
	aside := loaded.SetAside[0]
	for _, got := range []*claim.Shape{loaded.Records[0].Shape, aside.Shape, aside.Pieces[0].Shape} {
		if got.NoOp != `{"type":"command","command":"true"}` {
			t.Errorf("the shape is %+v", got)
		}
	}
}
