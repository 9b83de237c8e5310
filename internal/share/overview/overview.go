// Package overview writes a rules repo as one self-contained web page.
package overview

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/content/catalog"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
	"playbook/internal/preview"
)

var (
	//go:embed page.html
	frame string
	//go:embed page.css
	style string
	//go:embed markdown.js
	markdownScript string
	//go:embed page.js
	pageScript string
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

	positions map[string]int
	bodies    map[string]*string // by file; nil for a private one
}

// Section is one kind of entry.
type Section struct {
	Kind  catalog.Kind `json:"kind"`
	Title string       `json:"title"`
}

// Profile lists its entries by their position in Page.Entries. The one with no name is the repo without a profile.
type Profile struct {
	Name  string `json:"name"`
	Rules string `json:"rules"`
	On    []int  `json:"on"`
	Off   []int  `json:"off"`
}

// Entry is an item, stored once however many profiles have it.
type Entry struct {
	Kind    catalog.Kind `json:"kind"`
	Name    string       `json:"name"`
	Summary string       `json:"summary"`
	File    string       `json:"file,omitempty"`
	Facts   [][2]string  `json:"facts,omitempty"`
	Body    string       `json:"body,omitempty"`
}

const setting catalog.Kind = "setting"

// Build gathers every profile. load must read no overlay.
func Build(title, first string, load func(profile string) (*content.Playbook, error)) (*Page, error) {
	page := &Page{Title: title, Profile: first, Profiles: []Profile{}, positions: map[string]int{}, bodies: map[string]*string{}}
	for _, kind := range catalog.Kinds() {
		page.Sections = append(page.Sections, Section{kind, kind.Title()})
	}
	page.Sections = append(page.Sections, Section{setting, "Settings"})
	base, err := load(first)
	if err != nil {
		return nil, err
	}
	var disabled [][]catalog.Item
	for _, name := range append([]string{""}, base.Profiles...) {
		p := base
		if name != first {
			if p, err = load(name); err != nil {
				return nil, err
			}
		}
		file, err := p.IgnoredLayer()
		if err != nil {
			return nil, err
		}
		if file != "" {
			page.LeftOut = append(page.LeftOut, file)
			continue
		}
		items, err := catalog.Items(p)
		if err != nil {
			return nil, err
		}
		page.addProfile(p, base, append(slices.Clone(items), settings(p)...))
		disabled = append(disabled, slices.DeleteFunc(items, func(item catalog.Item) bool {
			return item.Active || item.Kind == catalog.Skill && base.Ignored(content.Skill{Name: item.Name}.Dir())
		}))
	}
	page.addDisabled(disabled)
	page.maskCredentials()
	slices.Sort(page.LeftOut)
	page.LeftOut = slices.Compact(page.LeftOut)
	return page, nil
}

func (page *Page) addProfile(p, files *content.Playbook, items []catalog.Item) {
	profile := Profile{Name: p.Profile, Rules: p.SharedRules, On: []int{}, Off: []int{}}
	for _, item := range items {
		if body := page.body(files, item); item.Active && body != nil {
			item.Body = *body
			profile.On = append(profile.On, page.position(item))
		}
	}
	page.Profiles = append(page.Profiles, profile)
}

// addDisabled shows what a profile disables as another profile has it, if one does.
func (page *Page) addDisabled(byProfile [][]catalog.Item) {
	known := map[string]int{}
	for i, entry := range page.Entries {
		known[string(entry.Kind)+":"+entry.Name] = i
	}
	for i, items := range byProfile {
		for _, item := range items {
			position, found := known[string(item.Kind)+":"+item.Name]
			if !found {
				position = page.position(item)
			}
			page.Profiles[i].Off = append(page.Profiles[i].Off, position)
		}
	}
}

func (page *Page) position(item catalog.Item) int {
	key := fmt.Sprintf("%q", []any{item.Kind, item.Name, item.Summary, item.Facts})
	if _, found := page.positions[key]; !found {
		page.positions[key] = len(page.Entries)
		page.Entries = append(page.Entries, Entry{item.Kind, item.Name, item.Summary, item.File, item.Facts, item.Body})
	}
	return page.positions[key]
}

// body is an item's Markdown, or nil if its file is git-ignored, an overlay, or a link out of the repo.
func (page *Page) body(p *content.Playbook, item catalog.Item) *string {
	if item.File == "" {
		return &item.Body
	}
	if _, read := page.bodies[item.File]; !read {
		page.bodies[item.File] = nil
		if node, err := p.Copy(item.File); err != nil || node.Type != fsutil.File {
			page.LeftOut = append(page.LeftOut, item.File)
		} else if page.bodies[item.File] = &item.Body; item.Kind == catalog.Skill {
			_, body, _ := markdown.SplitFrontmatter(node.Content)
			item.Body = strings.TrimSpace(string(body))
		}
	}
	return page.bodies[item.File]
}

func settings(p *content.Playbook) (items []catalog.Item) {
	for _, name := range content.Names(p.Env) {
		value := p.Env[name]
		if quoted := fmt.Sprintf("%s = %q", name, value); preview.Mask(quoted) != quoted {
			value = "***"
		}
		items = append(items, catalog.Item{Kind: setting, Name: "env " + name, Summary: name + "=" + value, Active: true})
	}
	for _, permission := range p.PermissionRules() {
		items = append(items, catalog.Item{Kind: setting, Name: "permission " + permission.Decision, Summary: preview.Mask(permission.Rule), Active: true})
	}
	return items
}

// Write writes the page. The repo's text goes in as JSON, and the page's policy lets only our own script run.
func (page *Page) Write(w io.Writer) error {
	data, err := json.Marshal(page) // It escapes <, so no text can close the element.
	if err != nil {
		return err
	}
	script := markdownScript + pageScript
	digest := sha256.Sum256([]byte(script))
	_, err = strings.NewReplacer(
		"{{title}}", html.EscapeString(page.Title), "{{style}}", style, "{{data}}", string(data),
		"{{script}}", script, "{{digest}}", base64.StdEncoding.EncodeToString(digest[:]),
	).WriteString(w, frame)
	return err
}
