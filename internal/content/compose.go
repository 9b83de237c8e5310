// Package content reads a rules repo and joins its layers into one Playbook.
package content

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// MaxTextSize bounds each Markdown, TOML and YAML file of a rules repo, and the composed rules.
const MaxTextSize = 4 << 20

// Input says what to compose.
type Input struct {
	Dir     string
	Profile string
	// Checkout marks the user's own folder, which may hold overlays and git-ignored files.
	Checkout bool
	// NoRules leaves out AGENTS.md, for a pack.
	NoRules bool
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
	// Withheld names the faulty items, and what Copy has left out so far though git would carry it.
	Withheld []string

	input  Input
	layers []layer
	merged merged

	leftOut    []leftOutFile
	notSkills  []fs.DirEntry // the entries of skills/ that have no SKILL.md
	otherRepos []string      // folders with a playbook.toml of their own
	skipped    int           // faulty items

	privacy privacy
}

// Load reads and validates a rules repo.
func Load(in Input) (*Playbook, error) {
	p := &Playbook{Dir: in.Dir, Profile: in.Profile, privacy: privacy{dir: in.Dir, checkout: in.Checkout}}
	p.input = in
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
	steps := []func(Input) error{
		p.loadSettings, p.loadRules, p.loadSkills, p.loadAgents, p.loadInstincts,
		p.checkUnused, p.checkPointers, p.nameLeftOut,
	}
	for _, step := range steps {
		if err := step(in); in.stopAt(err) != nil {
			return nil, err
		}
	}
	if err := p.checkFound(); err != nil {
		return nil, err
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
	has := func(name string) bool { return fsutil.Exists(filepath.Join(dir, name)) }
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
	return nil
}

// checkCase catches a name that would work on one file system and be passed over on another.
func checkCase(dir string, names []string, want string) error {
	for _, name := range names {
		if name != want && strings.EqualFold(name, want) && !slices.Contains(names, want) {
			return wrongCase(filepath.Join(dir, name), want)
		}
	}
	return nil
}

func wrongCase(path, want string) error {
	return fault.New("the letter case of this name is wrong").In(path).Try("Rename it to %s.", want)
}

func isReadme(name string) bool { return strings.EqualFold(name, "README.md") }

// Profiles lists the profiles of a rules repo.
func Profiles(dir string) ([]string, error) {
	names, err := listWith(filepath.Join(dir, "profiles"), ".md", ".toml")
	var profiles []string
	for _, name := range names {
		profile, path := stem(name), filepath.Join(dir, "profiles", name)
		twin := slices.IndexFunc(profiles, func(other string) bool { return other != profile && strings.EqualFold(other, profile) })
		switch {
		case IsOverlay(name) || isReadme(name):
		case IsOverlay(strings.ToLower(name)):
			return nil, wrongCase(path, stem(profile)+".local"+filepath.Ext(name))
		case twin >= 0:
			return nil, fault.New("differs only in letter case from the profile %s", profiles[twin]).In(path).Try("Spell a profile's name the same way in all its files.")
		default:
			profiles = append(profiles, profile)
		}
	}
	slices.Sort(profiles)
	return slices.Compact(profiles), err
}

// ErrNoProfile is behind the failure to load a profile that the repo does not have.
var ErrNoProfile = errors.New("there is no profile")

func (p *Playbook) checkProfile() error {
	if p.Profile == "" || slices.Contains(p.Profiles, p.Profile) {
		return nil
	}
	failure := fault.New("%w %q", ErrNoProfile, p.Profile)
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
		} else if !in.Checkout && fsutil.Exists(filepath.Join(in.Dir, overlay+extension)) {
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
		if dir, name := filepath.Split(candidate.path); text == nil && err == nil && candidate.private {
			names, _ := list(dir)
			err = checkCase(dir, names, name)
		}
		if in.stopAt(err) != nil {
			return nil, err
		}
		if candidate.text = text; text != nil {
			layers = append(layers, candidate)
		}
	}
	return layers, nil
}

// Skipped words all that the repo holds and no harness gets, with paths from its top.
func (p *Playbook) Skipped() (texts []string) {
	for _, text := range slices.Concat(p.Warnings, p.Withheld) {
		texts = append(texts, strings.ReplaceAll(text, p.Dir+string(filepath.Separator), ""))
	}
	return texts
}

func (p *Playbook) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}
