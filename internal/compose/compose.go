// Package compose reads a rules repo and joins its layers into one Playbook.
package compose

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"playbook/internal/disk"
	"playbook/internal/fault"
)

// MaxTextSize bounds each Markdown, TOML and YAML file of a rules repo, and the composed rules.
const MaxTextSize = 4 << 20

// Input says what to compose.
type Input struct {
	Dir     string
	Profile string
	// Checkout marks the user's own folder, which may hold overlays and git-ignored files.
	Checkout bool
	// OverlayDir holds the user's overlays. Without it, no overlay is read at all.
	OverlayDir string
	Home       string
	Vocabulary
	// Report, if set, is given each problem, and loading goes on without the faulty item.
	Report func(error)
}

// stopAt returns the first problem, if loading ends there.
func (in Input) stopAt(problems ...error) error {
	for _, problem := range problems {
		if problem != nil && in.Report == nil {
			return problem
		} else if problem != nil {
			in.Report(problem)
		}
	}
	return nil
}

// Vocabulary is what the adapters add to playbook.toml.
type Vocabulary struct {
	Harnesses []string
	Events    []string       // hook events that some harness has
	Tables    map[string]any // a harness's own table, as the zero value of its type
}

// Playbook is a rules repo under one profile, less what is disabled.
type Playbook struct {
	Dir         string
	Profile     string
	Profiles    []string
	Rules       string // every layer
	SharedRules string // without the overlays
	Skills      []Skill
	Agents      []Agent
	Instincts   []Instinct
	Settings
	// Disabled lists what the repo has and `disable` turns off, as "kind:name".
	Disabled []string
	// Warnings are about things in the repo that no harness will get.
	Warnings []string
	// Withheld says what Copy has left out so far, though git would carry it.
	Withheld []string

	layers []layer
	merged merged

	checkout bool
	ignored  map[string]bool // filled on first use
}

// Load reads and validates a rules repo.
func Load(in Input) (*Playbook, error) {
	p := &Playbook{Dir: in.Dir, Profile: in.Profile, checkout: in.Checkout}
	err := checkLayout(in)
	if err != nil {
		return nil, err
	}
	if p.Profiles, err = Profiles(in.Dir); in.stopAt(err) != nil {
		return nil, err
	}
	if err := p.checkProfile(); err != nil {
		return nil, err
	}
	for _, step := range []func(Input) error{p.loadSettings, p.loadRules, p.loadSkills, p.loadAgents, p.loadInstincts, p.checkUnused} {
		if err := step(in); in.stopAt(err) != nil {
			return nil, err
		}
	}
	return p, nil
}

func rootNames() []string {
	return []string{"AGENTS.md", "playbook.toml", "profiles", "skills", "agents", "instincts", "hooks", "automations", "templates"}
}

// IsRootName reports whether a name at the top of a rules repo means something to playbook.
func IsRootName(name string) bool { return slices.Contains(rootNames(), name) }

// LooksLikeRepo reports whether dir has more of a rules repo than the AGENTS.md that any project may have.
func LooksLikeRepo(dir string) bool {
	has := func(name string) bool { return disk.Exists(filepath.Join(dir, name)) }
	return has("playbook.toml") || has("AGENTS.md") && (has("profiles") || has("skills"))
}

func checkLayout(in Input) error {
	dir := in.Dir
	names, err := list(dir)
	if err != nil {
		return err
	}
	for _, want := range rootNames() {
		if err := checkCase(dir, names, want); in.stopAt(err) != nil {
			return err
		}
	}
	if !slices.ContainsFunc(rootNames()[:6], func(name string) bool { return slices.Contains(names, name) }) {
		return fault.New("is not a rules repo: it has no AGENTS.md, playbook.toml, profiles, skills or agents").In(dir).
			Try("Name the top folder of a rules repo, or make one with `playbook init`.")
	}
	return nil
}

// checkCase catches a name that would work on one file system and be passed over on another.
func checkCase(dir string, names []string, want string) error {
	for _, name := range names {
		if name != want && strings.EqualFold(name, want) && !slices.Contains(names, want) {
			return fault.New("the letter case of this name is wrong").In(filepath.Join(dir, name)).Try("Rename it to %s.", want)
		}
	}
	return nil
}

// Profiles lists the profiles of a rules repo.
func Profiles(dir string) ([]string, error) {
	names, err := listWith(filepath.Join(dir, "profiles"), ".md", ".toml")
	var profiles []string
	for _, name := range names {
		if profile := stem(name); !strings.HasSuffix(profile, ".local") && profile != "README" {
			profiles = append(profiles, profile)
		}
	}
	slices.Sort(profiles)
	return slices.Compact(profiles), err
}

func (p *Playbook) checkProfile() error {
	if p.Profile == "" || slices.Contains(p.Profiles, p.Profile) {
		return nil
	}
	failure := fault.New("there is no profile %q", p.Profile)
	if p.Profiles == nil {
		return failure.Try("This rules repo has no profiles: run `playbook install none`.")
	}
	return failure.Try("Did you mean %q? The profiles are: %s.", fault.Nearest(p.Profile, p.Profiles), strings.Join(p.Profiles, ", "))
}

// layer is one file of settings or rules.
type layer struct {
	path    string
	private bool
	text    []byte
	values  map[string]any
}

// readLayers reads the files with one extension that exist, weakest first.
func (p *Playbook) readLayers(in Input, base, extension string) ([]layer, error) {
	candidates := []layer{{path: filepath.Join(in.Dir, base)}}
	add := func(dir, name string, private bool) {
		candidates = append(candidates, layer{path: filepath.Join(dir, name+extension), private: private})
	}
	if in.Profile != "" {
		add(filepath.Join(in.Dir, "profiles"), in.Profile, false)
		if overlay := filepath.Join("profiles", in.Profile+".local"); in.Checkout && in.OverlayDir != "" {
			add(in.Dir, overlay, true)
		} else if !in.Checkout && disk.Exists(filepath.Join(in.Dir, overlay+extension)) {
			p.warn("%s is a private overlay that was committed, so it is not read", overlay+extension)
		}
	}
	if in.OverlayDir != "" {
		add(in.OverlayDir, "local", true)
		if in.Profile != "" {
			add(in.OverlayDir, in.Profile+".local", true)
		}
	}
	var layers []layer
	for _, candidate := range candidates {
		text, err := ReadText(candidate.path)
		if in.stopAt(err) != nil {
			return nil, err
		}
		if candidate.text = text; text != nil {
			layers = append(layers, candidate)
		}
	}
	return layers, nil
}

func (p *Playbook) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// ReadText returns a file as UTF-8 with LF endings, or nil when there is none.
func ReadText(path string) ([]byte, error) {
	raw, err := readRaw(path)
	if raw == nil {
		return nil, err
	}
	return toText(raw), nil
}

func readRaw(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case disk.IsAbsent(err):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, fault.New("is not a regular file").In(path).Try("Put a text file there.")
	case err == nil && info.Size() > MaxTextSize:
		return nil, tooLarge(path)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, disk.Failure(path, "read", err)
	}
	return raw, nil
}

func tooLarge(path string) error {
	return fault.New("too large: the limit is %d MB", MaxTextSize>>20).In(path).Try("Shorten it; a model could not read this much.")
}

func toText(raw []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return append([]byte{}, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))...)
}

// list returns a folder's names in order, less hidden ones. A missing folder is an empty one.
func list(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !disk.IsAbsent(err) {
		return nil, disk.Failure(dir, "read", err)
	}
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// listWith returns the names that have one of the extensions.
func listWith(dir string, extensions ...string) ([]string, error) {
	names, err := list(dir)
	var matching []string
	for _, name := range names {
		if extension := strings.ToLower(filepath.Ext(name)); slices.Contains(extensions, extension) {
			if err := checkCase(dir, []string{name}, stem(name)+extension); err != nil {
				return nil, err
			}
			matching = append(matching, name)
		}
	}
	return matching, err
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
