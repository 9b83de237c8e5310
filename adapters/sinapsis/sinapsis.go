// Package sinapsis is the adapter for Sinapsis, an add-on to Claude Code. It shows an instinct, which is a piece of
// advice, when a tool call matches the instinct's trigger.
package sinapsis

import (
	"encoding/json"
	"path/filepath"
	"time"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const (
	name      = "sinapsis"
	indexName = "_instincts-index.json"

	permanent = "permanent"
	confirmed = "confirmed"
	draft     = "draft"
)

// Settings is the [sinapsis] table.
type Settings struct {
	ForceDraft bool `json:"force_draft,omitempty" doc:"Import every instinct as a draft, which Sinapsis shows only once it has proved itself."`
}

// Adapter describes the harness.
func Adapter() harness.Adapter {
	return harness.Adapter{
		Identity: harness.Identity{Name: name, Title: "Sinapsis", Host: "claude", Marker: indexName},
		Dir:      userDir,
		Parts: map[claim.Part]harness.Target{
			claim.Instincts: {Install: install, Places: places},
		},
		Table: Settings{},
	}
}

// userDir does not follow CLAUDE_CONFIG_DIR, since Sinapsis does not.
func userDir(m machine.Machine) string { return filepath.Join(m.Home, ".claude", "skills") }

// indexFile is the user's alone: Sinapsis reads none in a project.
var indexFile = target.File{
	Path: target.Path{User: indexName}, Format: edit.JSON,
	Hint: "Sinapsis shows no instinct while it cannot read this file.",
}

func places(at harness.Location) []claim.Place {
	places := indexFile.Places(at)
	for i := range places {
		places[i].Expires = true
	}
	return places
}

// entry is an instinct in the index. Sinapsis moves Level, so SeedLevel remembers what the repo asked for.
type entry struct {
	ID             string `json:"id"`
	Domain         string `json:"domain,omitempty"`
	OriginalDomain string `json:"original_domain,omitempty"`
	Level          string `json:"level"`
	SeedLevel      string `json:"seed_level"`
	Trigger        string `json:"trigger_pattern"`
	Advice         string `json:"inject"`
	Origin         string `json:"origin"`
	Added          string `json:"added"`
	Occurrences    int    `json:"occurrences"`
}

func install(s *harness.Setup) error {
	var settings Settings
	if err := s.Playbook.Table(name, &settings); err != nil {
		return err
	}
	shape := claim.Shape{
		Identity:  "id",
		Compare:   []string{"id", "domain", "original_domain", "seed_level", "trigger_pattern", "inject", "origin"},
		AlsoWrite: []string{"level"},
	}
	file := indexFile.At(s.Location)
	live, archived := read(file)
	for _, instinct := range s.Playbook.Instincts {
		label := "instinct " + instinct.ID
		want := seed(instinct, settings)
		now, isLive := live[want.ID]
		if _, isArchived := archived[want.ID]; isArchived && !isLive {
			s.Skip(label, "it is in Sinapsis's archive")
			continue
		}
		if flaw := flaw(want); flaw != "" {
			s.Skip(label, "%s (%s)", flaw, filepath.ToSlash(instinct.File))
			continue
		}
		for _, limit := range limits(want) {
			s.Note(harness.Note{Kind: harness.Info, Text: label + ": " + limit, OnlyIfChanged: []claim.Part{claim.Instincts}})
		}
		if now.SeedLevel == want.SeedLevel {
			want.Level = now.Level
		}
		c := file.Element(claim.Instincts, label, edit.Key{"instincts"}, shape, want)
		c.Item = instinct.ID
		c.Expires = want.SeedLevel != permanent && !s.Interrupted
		s.Add(c)
	}
	return nil
}

// read returns the index's entries by id. The planner reports a file that cannot be read.
func read(file claim.Document) (live, archived map[string]entry) {
	document, err := file.Read()
	if err != nil {
		return nil, nil
	}
	byID := func(key string) map[string]entry {
		elements, _ := document.Elements(edit.Key{key})
		entries := map[string]entry{}
		for _, element := range elements {
			var e entry
			_ = json.Unmarshal(element, &e) // A field of another type leaves the rest usable.
			entries[e.ID] = e
		}
		return entries
	}
	return byID("instincts"), byID("archived")
}

// seed carries no date of a last match, from which Sinapsis would count the instinct as idle.
func seed(instinct content.Instinct, settings Settings) entry {
	e := entry{
		ID: instinct.ID, Domain: domain(instinct.Domain), Level: draft,
		Trigger: withoutInlineFlags(instinct.Trigger), Advice: instinct.Action,
		Origin: "seed:playbook", Added: time.Now().Format(time.DateOnly),
	}
	if e.Domain != instinct.Domain {
		e.OriginalDomain = instinct.Domain
	}
	switch {
	case settings.ForceDraft:
		e.Level = draft
	case instinct.Confidence >= 0.9:
		e.Level = permanent
	case instinct.Confidence >= 0.7:
		e.Level = confirmed
	}
	e.SeedLevel = e.Level
	return e
}
