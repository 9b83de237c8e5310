// Package predecessor recognises what the installers of agent-playbook and agent-starter left in a home folder.
package predecessor

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// The tools that playbook takes over from.
const (
	AgentPlaybook = "agent-playbook"
	AgentStarter  = "agent-starter"
)

const (
	generatedRules = "/.generated/AGENTS.md"
	hookTag        = "AGENT_PLAYBOOK_HOOK=1 "
	// BackupSuffix marks what one of agent-playbook's links displaced.
	BackupSuffix = ".pre-playbook.bak"
	starterStamp = ".agent-starter-version"
)

var importLines = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:\r?\n)?# agent-playbook \(managed by (.+)/install\.sh\)\r?$\n?(?:@.+/\.generated/AGENTS\.md\r?$\n?)?`)
})

// Harness is where to look in one harness.
type Harness struct {
	Name, Dir string
	Places    []claim.Place
	Plugins   []claim.Slot // the settings that switch plugins on, each keyed NAME@MARKETPLACE
}

// Leftover is one entry of a predecessor's.
type Leftover struct {
	claim.Eviction
	Tool string
}

// Found is all that the predecessors left.
type Found struct {
	Leftovers []Leftover
	Clones    []string // of agent-playbook, which may have gone since
	Displaced []string // the user's own rules files, which agent-playbook moved aside
	ReadGuard bool     // agent-starter's optional guard is on
}

// Find reads the harnesses' places. One that cannot be read holds nothing to find.
func Find(harnesses []Harness) *Found {
	f := &Found{}
	// Links are recognised by the clone that the other entries name, so they come last.
	for _, kind := range []claim.Kind{claim.Block, claim.Element, claim.Entry} {
		for _, h := range harnesses {
			for _, place := range h.Places {
				switch {
				case place.Kind != kind:
				case kind == claim.Block:
					f.findRules(h, place.Path)
				case kind == claim.Element:
					f.findHooks(h, place)
				default:
					f.findLinks(h, place.Path)
				}
			}
		}
	}
	for _, h := range harnesses {
		for _, slot := range h.Plugins {
			if tool, _, _ := strings.Cut(slot.Key[len(slot.Key)-1], "@"); tool == AgentPlaybook || tool == AgentStarter {
				f.add(tool, h, claim.Guards, "plugin", claim.Eviction{Slot: slot})
			}
		}
	}
	return f
}

func (f *Found) add(tool string, h Harness, part claim.Part, what string, eviction claim.Eviction) {
	if eviction.Origin = (claim.Origin{Owner: h.Name, Part: part}); what != "" {
		eviction.Label = tool + "'s " + what
	}
	f.Leftovers = append(f.Leftovers, Leftover{eviction, tool})
}

func (f *Found) addClone(dir string) {
	if !slices.Contains(f.Clones, dir) {
		f.Clones = append(f.Clones, dir)
	}
}

func entry(path string) claim.Eviction {
	return claim.Eviction{Slot: claim.Slot{Kind: claim.Entry, Path: path}}
}

func (f *Found) findRules(h Harness, path string) {
	target, _ := os.Readlink(path)
	if clone, theirs := strings.CutSuffix(target, generatedRules); theirs && filepath.IsAbs(clone) {
		f.addClone(clone)
		f.add(AgentPlaybook, h, claim.Rules, "link", entry(path))
		if fsutil.Exists(path + BackupSuffix) {
			f.Displaced = append(f.Displaced, path+BackupSuffix)
		}
		return
	}
	content, _ := fsutil.ReadFile(path)
	if text := string(content); strings.Contains(text, AgentPlaybook) {
		for _, at := range importLines().FindAllStringSubmatchIndex(text, -1) {
			f.addClone(text[at[2]:at[3]])
			f.add(AgentPlaybook, h, claim.Rules, "import", claim.Eviction{Slot: claim.Slot{Kind: claim.Block, Path: path}, Text: text[at[0]:at[1]], Offset: at[0]})
		}
	}
}

func (f *Found) findHooks(h Harness, place claim.Place) {
	document, err := claim.Document{Path: place.Path, Format: place.Format}.Read()
	if err != nil {
		return
	}
	stamped := fsutil.Exists(filepath.Join(h.Dir, "hooks", starterStamp))
	for _, slot := range place.Elements(document) {
		what := "hook on " + slot.Key[len(slot.Key)-1]
		if command, tagged := strings.CutPrefix(slot.ID, hookTag); tagged {
			_, quoted, _ := strings.Cut(command, `"`)
			if end := strings.LastIndex(quoted, "/hooks/"); end > 0 {
				f.addClone(quoted[:end])
			}
			f.add(AgentPlaybook, h, claim.Guards, what, claim.Eviction{Slot: slot})
		} else if f.runsCloneHook(slot.ID) {
			f.add(AgentPlaybook, h, claim.Guards, what, claim.Eviction{Slot: slot})
		} else if script := starterScript(h.Dir, slot.ID); stamped && script != "" {
			f.ReadGuard = f.ReadGuard || script == "require-read-before-edit"
			f.add(AgentStarter, h, claim.Guards, script, claim.Eviction{Slot: slot})
		}
	}
}

// runsCloneHook recognises one of agent-playbook's hooks that has no tag.
func (f *Found) runsCloneHook(command string) bool {
	return slices.ContainsFunc(f.Clones, func(clone string) bool {
		return slices.ContainsFunc(pythonHooks(), func(name string) bool { return strings.Contains(command, clone+"/hooks/"+name) })
	})
}

func pythonHooks() []string {
	return []string{"guard-git.py", "guard-secrets.py", "flag-injection.py", "stop-check.py"}
}

// starterScript names the script of agent-starter's that a command runs, or returns "".
func starterScript(dir, command string) string {
	folder, file := filepath.Split(strings.TrimSuffix(command, " ."))
	name, _ := strings.CutSuffix(file, ".sh")
	scripts := `block-dangerous-commands check-codebase-health check-file-size check-silent-errors lint-on-edit
		require-read-before-edit suggest-loop-improvements track-reads`
	if (folder == dir+"/hooks/" || folder == "~/"+filepath.Base(dir)+"/hooks/") && name != file && slices.Contains(strings.Fields(scripts), name) {
		return name
	}
	return ""
}

func (f *Found) findLinks(h Harness, dir string) {
	entries, _ := os.ReadDir(dir)
	parts := map[string]claim.Part{"skills": claim.Skills, "agents": claim.Agents}
	isClone := map[string]bool{}
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		// Harnesses load such a backup as a second skill of the same name.
		if strings.HasSuffix(path, BackupSuffix) && e.IsDir() && f.Clones != nil {
			f.add(AgentPlaybook, h, claim.Skills, "backup", entry(path))
		}
		target, _ := os.Readlink(path)
		clone, part := filepath.Dir(filepath.Dir(target)), parts[filepath.Base(filepath.Dir(target))]
		if part == "" || !filepath.IsAbs(target) || filepath.Base(target) != e.Name() || filepath.Base(clone) == "current" {
			continue
		}
		if _, known := isClone[clone]; !known {
			isClone[clone] = slices.Contains(f.Clones, clone) || profileOf(clone) != ""
		}
		if isClone[clone] {
			f.addClone(clone)
			f.add(AgentPlaybook, h, part, "", entry(path))
		}
	}
}

func profileOf(clone string) string {
	text, _ := fsutil.ReadFile(filepath.Join(clone, ".generated", "profile"))
	return strings.TrimSpace(string(text))
}

// Profile is the profile that agent-playbook was last installed with, or "".
func (f *Found) Profile() string {
	for _, clone := range slices.Backward(f.Clones) {
		if profile := profileOf(clone); profile != "" {
			return profile
		}
	}
	return ""
}

// Tools names the predecessors that left something.
func (f *Found) Tools() (tools []string) {
	for _, leftover := range f.Leftovers {
		if !slices.Contains(tools, leftover.Tool) {
			tools = append(tools, leftover.Tool)
		}
	}
	return tools
}

// PythonHooks lists the hooks of agent-playbook's that a rules repo holds, which the built-in guards stand in for.
func PythonHooks(repo string) []string {
	return slices.DeleteFunc(pythonHooks(), func(name string) bool {
		return !fsutil.Exists(filepath.Join(repo, "hooks", name))
	})
}
