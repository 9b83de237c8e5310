package content

import (
	"errors"
	"path"
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// The names at the top of a rules repo, apart from the folders of the kinds.
const (
	rulesFile       = "AGENTS.md"
	settingsFile    = "playbook.toml"
	profilesFolder  = "profiles"
	scriptsFolder   = "hooks"
	templatesFolder = "templates"
)

// RootNames lists the names at the top of a rules repo that mean something to playbook.
func RootNames() []string {
	names := []string{rulesFile, settingsFile, profilesFolder}
	for _, kind := range Kinds() {
		if kind.Folder != "" {
			names = append(names, kind.Folder)
		}
	}
	return append(names, scriptsFolder, templatesFolder)
}

// IsRootName reports whether a name is one of RootNames.
func IsRootName(name string) bool { return slices.Contains(RootNames(), name) }

// IsUnderRootName reports whether a file is or lies in one of RootNames, in any letter case.
func IsUnderRootName(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.ContainsFunc(RootNames(), func(root string) bool { return strings.EqualFold(root, top) })
}

// IsEssential tells playbook.toml, a profile or the file that describes an item from a file that comes along.
func IsEssential(name string) bool {
	return name == settingsFile || path.Dir(name) == profilesFolder || describedBy(name) != nil
}

// LooksLikeRepo reports whether dir has more of a rules repo than the AGENTS.md that any project may have.
func LooksLikeRepo(dir string) bool {
	t := newTree(dir, nil)
	if t.exists(settingsFile) {
		return true
	}
	return t.exists(rulesFile) && (t.exists(profilesFolder) || t.exists(skillsFolder))
}

// DeclaresRules reports whether a source says that it is a rules repo, by having a file that only playbook reads.
func DeclaresRules(dir string) bool {
	t := newTree(dir, nil)
	return t.exists(settingsFile) || t.isFolder(profilesFolder)
}

// HasPluginManifest reports whether a source is published as a plugin or a marketplace.
func HasPluginManifest(dir string) bool {
	manifests := []string{
		".claude-plugin/plugin.json", ".claude-plugin/marketplace.json",
		".codex-plugin/plugin.json", ".agents/plugins/marketplace.json",
		".cursor-plugin/plugin.json", ".cursor-plugin/marketplace.json",
		".github/plugin/plugin.json", ".github/plugin/marketplace.json",
		"gemini-extension.json", "plugin.json",
	}
	return slices.ContainsFunc(manifests, newTree(dir, nil).exists)
}

func (p *Playbook) checkLayout() error {
	names, err := p.tree.names(".")
	if err != nil {
		return err
	}
	for _, want := range RootNames() {
		if err := p.reportOrStop(p.tree.checkCase(".", names, want)); err != nil {
			return err
		}
	}
	return nil
}

// Profiles lists the profiles of the rules repo in dir.
func Profiles(dir string) ([]string, error) { return newTree(dir, nil).profiles() }

func (t tree) profiles() (profiles []string, err error) {
	names, err := t.namesWith(profilesFolder, RulesExtension, SettingsExtension)
	for _, name := range names {
		if IsOverlay(name) || isReadme(name) {
			continue
		}
		profile := fsutil.Stem(name)
		file := t.path(profilesFolder + "/" + name)
		if IsOverlay(strings.ToLower(name)) {
			return nil, wrongCase(file, fsutil.Stem(profile)+overlaySuffix+path.Ext(name))
		}
		for _, other := range profiles {
			if other != profile && strings.EqualFold(other, profile) {
				return nil, fault.New("differs only in letter case from the profile %s", other).In(file).
					Try("Spell a profile's name the same way in all its files.")
			}
		}
		profiles = append(profiles, profile)
	}
	slices.Sort(profiles)
	return slices.Compact(profiles), err
}

// ErrNoProfile is behind the failure to load a profile that the repo does not have.
var ErrNoProfile = errors.New("there is no profile")

// loadProfiles lists the repo's profiles, and checks that the chosen one is among them.
func (p *Playbook) loadProfiles() (err error) {
	p.Profiles, err = p.tree.profiles()
	if err := p.reportOrStop(err); err != nil {
		return err
	}
	if p.Profile == "" || slices.Contains(p.Profiles, p.Profile) {
		return nil
	}
	failure := fault.New("%w %q", ErrNoProfile, p.Profile)
	if p.Profiles == nil {
		return failure.Try("This rules repo has no profiles: run `playbook install none`.")
	}
	nearest := fault.Nearest(p.Profile, p.Profiles)
	return failure.Try("Did you mean %q? The profiles are: %s.", nearest, strings.Join(p.Profiles, ", "))
}
