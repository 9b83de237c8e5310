// Package overview writes a rules repo as one self-contained web page.
package overview

import (
	"fmt"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
	"playbook/internal/preview"
)

// Page is all that the overview shows.
type Page struct {
	Title    string    `json:"title"`
	Profile  string    `json:"profile"` // shown first
	Sections []Section `json:"sections"`
	Profiles []Profile `json:"profiles"`
	Entries  []Entry   `json:"entries"`
	// LeftOut names what is private, for the person who makes the page.
	LeftOut []string `json:"-"`
	// Masked names what is shown without its credentials, for the same person.
	Masked []string `json:"-"`

	positions map[string]int  // in Entries, by all that an entry shows
	files     map[string]file // by name
}

// Section is one kind of entry.
type Section struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
}

// Profile lists its entries by their position in Page.Entries. The one with no name is the repo without a profile.
type Profile struct {
	Name  string `json:"name"`
	Rules string `json:"rules"`
	On    []int  `json:"on"`
	Off   []int  `json:"off"`

	disabled []content.Item
}

// Entry is an item, stored once however many profiles have it.
type Entry struct {
	Kind    string         `json:"kind"`
	Name    string         `json:"name"`
	Summary string         `json:"summary"`
	File    string         `json:"file,omitempty"`
	Facts   []content.Fact `json:"facts,omitempty"`
	Body    string         `json:"body,omitempty"`

	isSetting bool // its summary is a command or a value, and not prose
}

// file is what the page may show of an item's file.
type file struct {
	shared bool
	body   string
}

// settingKind is the page's section for variables and permission rules, which have none of their own.
func settingKind() *content.Kind {
	return &content.Kind{Name: "setting", Title: "Settings", Table: "env"}
}

// Build gathers every profile. load must read no overlay.
func Build(title, first string, load func(profile string) (*content.Playbook, error)) (*Page, error) {
	page := &Page{Title: title, Profile: first, Profiles: []Profile{}}
	page.positions = map[string]int{}
	page.files = map[string]file{}
	for _, kind := range append(content.Kinds(), settingKind()) {
		if kind.Title != "" {
			page.Sections = append(page.Sections, Section{Kind: kind.Name, Title: kind.Title})
		}
	}
	base, err := load(first)
	if err != nil {
		return nil, err
	}
	for _, name := range append([]string{""}, base.Profiles...) {
		p := base
		if name != first {
			p, err = load(name)
		}
		if err == nil {
			err = page.addProfile(p, base)
		}
		if err != nil {
			return nil, err
		}
	}
	page.addDisabled()
	page.maskCredentials()
	slices.Sort(page.LeftOut)
	page.LeftOut = slices.Compact(page.LeftOut)
	return page, nil
}

// addProfile reads all files through base, so that git is asked only once which are private.
func (page *Page) addProfile(p, base *content.Playbook) error {
	ignored, err := p.FirstPrivateLayer()
	if err != nil {
		return err
	}
	if ignored != "" {
		page.LeftOut = append(page.LeftOut, ignored)
		return nil
	}
	items, err := p.Listed()
	if err != nil {
		return err
	}
	profile := Profile{Name: p.Profile, Rules: p.SharedRules, On: []int{}, Off: []int{}}
	for _, item := range append(items, settings(p)...) {
		if item.Disabled {
			if !base.IsPrivateItem(item) {
				profile.disabled = append(profile.disabled, item)
			}
		} else if file := page.fileOf(base, item); file.shared {
			item.Body = file.body
			profile.On = append(profile.On, page.position(item))
		}
	}
	page.Profiles = append(page.Profiles, profile)
	return nil
}

// addDisabled shows what a profile disables as another profile has it, if one does.
func (page *Page) addDisabled() {
	known := map[string]int{}
	for i, entry := range page.Entries {
		known[entry.Kind+":"+entry.Name] = i
	}
	for i := range page.Profiles {
		profile := &page.Profiles[i]
		for _, item := range profile.disabled {
			position, found := known[item.ID()]
			if !found {
				position = page.position(item)
			}
			profile.Off = append(profile.Off, position)
		}
	}
}

// position finds an item in Entries, or adds it.
func (page *Page) position(item content.Item) int {
	key := fmt.Sprintf("%q", []any{item.ID(), item.Summary, item.Facts})
	if _, found := page.positions[key]; !found {
		page.positions[key] = len(page.Entries)
		page.Entries = append(page.Entries, Entry{
			Kind: item.Kind.Name, Name: item.Name, Summary: item.Summary,
			File: item.File(), Facts: item.Facts, Body: item.Body,
			isSetting: item.Kind.Table != "",
		})
	}
	return page.positions[key]
}

// fileOf reads an item's file once. One that is private, or a link out of the repo, is not shared.
func (page *Page) fileOf(p *content.Playbook, item content.Item) file {
	name := item.File()
	if name == "" {
		return file{shared: true, body: item.Body}
	}
	if known, read := page.files[name]; read {
		return known
	}
	node, err := p.Copy(name)
	found := file{shared: err == nil && node.Type == fsutil.File, body: item.Body}
	if !found.shared {
		page.LeftOut = append(page.LeftOut, name)
	} else if item.Kind.MainFile != "" {
		_, body, _ := markdown.SplitFrontmatter(node.Content)
		found.body = strings.TrimSpace(string(body))
	}
	page.files[name] = found
	return found
}

func settings(p *content.Playbook) (items []content.Item) {
	add := func(name, summary string) {
		items = append(items, content.Item{Kind: settingKind(), Name: name, Summary: summary})
	}
	for _, name := range content.Names(p.Env) {
		value := p.Env[name]
		if quoted := fmt.Sprintf("%s = %q", name, value); preview.Mask(quoted) != quoted {
			value = "***"
		}
		add("env "+name, name+"="+value)
	}
	for _, permission := range p.PermissionRules() {
		add("permission "+permission.Decision, preview.Mask(permission.Rule))
	}
	return items
}
