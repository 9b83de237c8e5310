package migrate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/lazy"
	"playbook/internal/receipt"
)

// The predecessors.
const (
	agentPlaybook = "agent-playbook"
	agentStarter  = "agent-starter"
)

// How their work is recognised.
const (
	generatedRules = "/.generated/AGENTS.md"  // in a clone of agent-playbook
	hookTag        = "AGENT_PLAYBOOK_HOOK=1 " // starts the commands of its hooks
	backupSuffix   = ".pre-playbook.bak"      // marks what one of its links took the place of
	starterStamp   = ".agent-starter-version" // in a harness's hooks folder
)

var (
	// importLines matches what agent-playbook adds to a rules file. The group is its clone.
	importLines = lazy.Pattern(`(?m)^(?:\r?\n)?# agent-playbook \(managed by (.+)/install\.sh\)\r?$\n?` +
		`(?:@.+/\.generated/AGENTS\.md\r?$\n?)?`)

	// pythonHooks are agent-playbook's hooks, which the built-in guards stand in for.
	pythonHooks = []string{"guard-git.py", "guard-secrets.py", "flag-injection.py", "stop-check.py"}

	starterScripts = []string{
		"block-dangerous-commands", "check-codebase-health", "check-file-size", "check-silent-errors", "lint-on-edit",
		"require-read-before-edit", "suggest-loop-improvements", "track-reads",
	}
)

// predecessors is all that the predecessors left.
type predecessors struct {
	leftovers  []leftover
	clones     []string // of agent-playbook, which may have gone since
	movedRules []string // the user's own rules files, which agent-playbook moved aside
	readGuard  bool     // agent-starter's optional guard is on
}

// leftover is one entry of a predecessor's.
type leftover struct {
	claim.SetAside
	tool string
}

// findPredecessors looks in the harnesses that choices set up, or in all if they set up none.
// A place that cannot be read holds nothing to find.
func (h Home) findPredecessors(choices receipt.Choices) predecessors {
	places := map[claim.Kind][]claim.Place{}
	dirs := map[string]string{} // by harness
	var plugins []claim.SetAside
	for _, adapter := range h.Adapters {
		if _, chosen := choices.Folders[adapter.Name]; !chosen && choices.Folders != nil {
			continue
		}
		at := h.Locate(adapter, choices)
		dirs[adapter.Name] = at.Dir
		for _, place := range adapter.Places(at) {
			place.Owner = adapter.Name
			places[place.Kind] = append(places[place.Kind], place)
		}
		if adapter.PluginSwitches != nil {
			for _, slot := range adapter.PluginSwitches(at) {
				plugins = append(plugins, setAside(adapter.Name, claim.Guards, slot))
			}
		}
	}

	var found predecessors
	for _, place := range places[claim.Block] {
		found.findRules(place)
	}
	for _, place := range places[claim.Element] {
		found.findHooks(place, dirs[place.Owner])
	}
	// Links are recognised by the clone that the rules and hooks name, so they come after those.
	for _, place := range places[claim.Entry] {
		found.findLinks(place)
	}
	for _, plugin := range plugins {
		name, _, _ := strings.Cut(plugin.Key[len(plugin.Key)-1], "@")
		if name == agentPlaybook || name == agentStarter {
			found.add(name, "plugin", plugin)
		}
	}
	return found
}

func setAside(owner string, part claim.Part, slot claim.Slot) claim.SetAside {
	return claim.SetAside{Slot: slot, Origin: claim.Origin{Owner: owner, Part: part}}
}

func entrySlot(path string) claim.Slot { return claim.Slot{Kind: claim.Entry, Path: path} }

// add records a leftover. what describes it, unless its path says enough.
func (p *predecessors) add(tool, what string, aside claim.SetAside) {
	if what != "" {
		aside.Label = tool + "'s " + what
	}
	p.leftovers = append(p.leftovers, leftover{aside, tool})
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// findRules finds a rules file that is a link into a clone, or that imports from one.
func (p *predecessors) findRules(place claim.Place) {
	path := place.Path
	target, _ := os.Readlink(path)
	if clone, theirs := strings.CutSuffix(target, generatedRules); theirs && filepath.IsAbs(clone) {
		p.clones = appendNew(p.clones, clone)
		p.add(agentPlaybook, "link", setAside(place.Owner, claim.Rules, entrySlot(path)))
		if fsutil.Exists(path + backupSuffix) {
			p.movedRules = append(p.movedRules, path+backupSuffix)
		}
		return
	}
	raw, _ := fsutil.ReadFile(path)
	text := string(raw)
	for _, at := range importLines().FindAllStringSubmatchIndex(text, -1) {
		p.clones = appendNew(p.clones, text[at[2]:at[3]])
		lines := setAside(place.Owner, claim.Rules, claim.Slot{Kind: claim.Block, Path: path})
		lines.Text = text[at[0]:at[1]]
		lines.Offset = at[0]
		p.add(agentPlaybook, "import", lines)
	}
}

func (p *predecessors) findHooks(place claim.Place, harnessDir string) {
	document, err := claim.Document{Path: place.Path, Format: place.Format}.Read()
	if err != nil {
		return
	}
	stamped := fsutil.Exists(filepath.Join(harnessDir, "hooks", starterStamp))
	for _, slot := range place.Elements(document) {
		hook := setAside(place.Owner, claim.Guards, slot)
		command, tagged := strings.CutPrefix(slot.ID, hookTag)
		_, quoted, _ := strings.Cut(command, `"`)
		if end := strings.LastIndex(quoted, "/hooks/"); tagged && end > 0 {
			p.clones = appendNew(p.clones, quoted[:end])
		}
		if tagged || p.runsCloneHook(command) {
			p.add(agentPlaybook, "hook on "+slot.Key[len(slot.Key)-1], hook)
		} else if script := starterScript(harnessDir, command); stamped && script != "" {
			p.readGuard = p.readGuard || script == "require-read-before-edit"
			p.add(agentStarter, script, hook)
		}
	}
}

// runsCloneHook recognises one of agent-playbook's hooks that has no tag.
func (p *predecessors) runsCloneHook(command string) bool {
	for _, clone := range p.clones {
		for _, name := range pythonHooks {
			if strings.Contains(command, clone+"/hooks/"+name) {
				return true
			}
		}
	}
	return false
}

// starterScript names the script of agent-starter's that a command runs, or returns "".
func starterScript(harnessDir, command string) string {
	folder, file := filepath.Split(strings.TrimSuffix(command, " ."))
	inHooks := folder == harnessDir+"/hooks/" || folder == "~/"+filepath.Base(harnessDir)+"/hooks/"
	name, isShell := strings.CutSuffix(file, ".sh")
	if inHooks && isShell && slices.Contains(starterScripts, name) {
		return name
	}
	return ""
}

// findLinks finds the links to a clone's skills and subagents.
func (p *predecessors) findLinks(place claim.Place) {
	partOfFolder := map[string]claim.Part{"skills": claim.Skills, "agents": claim.Agents}
	entries, _ := os.ReadDir(place.Path)
	for _, entry := range entries {
		path := filepath.Join(place.Path, entry.Name())
		// Harnesses load such a backup as a second skill of the same name.
		if strings.HasSuffix(path, backupSuffix) && entry.IsDir() && p.clones != nil {
			p.add(agentPlaybook, "backup", setAside(place.Owner, claim.Skills, entrySlot(path)))
		}
		target, _ := os.Readlink(path) // CLONE/FOLDER/NAME
		folder := filepath.Dir(target)
		part := partOfFolder[filepath.Base(folder)]
		if part == "" || !filepath.IsAbs(target) || filepath.Base(target) != entry.Name() {
			continue
		}
		if clone := filepath.Dir(folder); p.isClone(clone) {
			p.clones = appendNew(p.clones, clone)
			p.add(agentPlaybook, "", setAside(place.Owner, part, entrySlot(path)))
		}
	}
}

func (p *predecessors) isClone(dir string) bool {
	if filepath.Base(dir) == "current" {
		return false // playbook's own links pass through this name, even when its source is such a clone.
	}
	return slices.Contains(p.clones, dir) || profileOf(dir) != ""
}

// profileOf is the profile that a clone was last installed with, or "".
func profileOf(clone string) string {
	text, _ := fsutil.ReadFile(filepath.Join(clone, ".generated", "profile"))
	return strings.TrimSpace(string(text))
}

// tools names the predecessors that left something.
func (p *predecessors) tools() (names []string) {
	for _, leftover := range p.leftovers {
		names = appendNew(names, leftover.tool)
	}
	return names
}

func (p *predecessors) toSetAside() (all []claim.SetAside) {
	for _, leftover := range p.leftovers {
		all = append(all, leftover.SetAside)
	}
	return all
}
