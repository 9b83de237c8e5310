package content

import (
	"fmt"
	"slices"
	"strings"

	"playbook/internal/fault"
)

// A file is left out if it looks like content and is not installed. Most are strays, which lie where playbook does not
// read. The others are cut out of an installed skill.

// leftOutKind is what such a file looks like. It has nothing to do with Kind.
type leftOutKind struct {
	one, many string
	advice    string
}

// when is the kind if a condition holds, and otherwise none.
func (k *leftOutKind) when(holds bool) *leftOutKind {
	if holds {
		return k
	}
	return nil
}

var (
	straySkill    = &leftOutKind{"skill", "skills", "move or link a skill to skills/NAME/SKILL.md"}
	straySubagent = &leftOutKind{"subagent", "subagents", "move or link a subagent to agents/NAME.md"}
	strayCommand  = &leftOutKind{"command", "commands", "write a command as a skill"}
	strayRule     = &leftOutKind{"rules file", "rules files", "import one from AGENTS.md or a profile with @path"}
	strayStyle    = &leftOutKind{"output style", "output styles", "put the text in AGENTS.md or a profile"}
	strayHooks    = &leftOutKind{"file of hooks", "files of hooks", "hooks go in playbook.toml"}
	strayScript   = &leftOutKind{"hook script", "hook scripts", "run one from a hook in playbook.toml"}
	strayServers  = &leftOutKind{"file of MCP servers", "files of MCP servers", "servers go in playbook.toml"}
	straySettings = &leftOutKind{"settings file", "settings files", "settings go in playbook.toml"}
	strayPlugin   = &leftOutKind{"plugin", "plugins", "manifests are not read, so move its parts to the top"}
	pluginInSkill = &leftOutKind{"plugin in a skill", "plugins in skills",
		"the skill is installed, and hooks and servers go in playbook.toml"}
	lfsPointer = &leftOutKind{"Git LFS pointer", "Git LFS pointers",
		"commit the file itself, or install a checkout after `git lfs pull`"}
)

// leftOutFile is something that looks like content and is not installed.
type leftOutFile struct {
	kind *leftOutKind
	path string // from the top, with slashes
}

func (p *Playbook) leaveOut(kind *leftOutKind, paths ...string) {
	for _, path := range paths {
		p.leftOut = append(p.leftOut, leftOutFile{kind, path})
	}
}

// warnOfLeftOut warns of what looks like content and is not installed.
func (p *Playbook) warnOfLeftOut() {
	// What was cut out of an installed item is in the list already, and stays there whoever uses it.
	p.leftOut = append(p.leftOut, p.withoutUsed(p.findStrays())...)
	for _, group := range groupBy(p.leftOut, func(f leftOutFile) string { return f.kind.one + "/" + f.ownFolder() }) {
		advice := group[0].kind.advice
		if folder := group[0].ownFolder(); folder != "" {
			const either = "if %s/ is for work on this repo, put an empty playbook.toml beside it; otherwise %s"
			advice = fmt.Sprintf(either, folder, advice)
		}
		p.warnings = append(p.warnings, warning{text: "not installed: " + describe(group), advice: advice})
	}
	for _, entry := range p.notSkills {
		dir := skillsFolder + "/" + entry.Name()
		isInside := func(f leftOutFile) bool { return strings.HasPrefix(f.path, dir+"/") }
		isPlainFile := p.tree.exists(dir) && !p.tree.isFolder(dir)
		if !isPlainFile && !isHidden(entry.Name()) && !slices.ContainsFunc(p.leftOut, isInside) {
			p.warn("%s has no SKILL.md, so it is not a skill", dir)
		}
	}
}

// ownFolder is the hidden folder at the top that holds the file, such as .claude, or "".
// A plugin's manifest is no such file, since it is meant for others.
func (f leftOutFile) ownFolder() string {
	top, _, inFolder := strings.Cut(f.path, "/")
	if !inFolder || !isHidden(top) || strings.HasSuffix(top, "-plugin") {
		return ""
	}
	return top
}

// givesSomething reports whether the repo itself has anything to install, be it disabled.
func (p *Playbook) givesSomething() bool {
	hasSettings := slices.ContainsFunc(p.layers, func(l layer) bool { return !l.private })
	if p.SharedRules != "" || hasSettings || len(p.Profiles) > 0 {
		return true
	}
	if slices.ContainsFunc(p.disabled, func(item Item) bool { return item.Kind.Folder != "" }) {
		return true
	}
	return slices.ContainsFunc(Kinds(), func(kind *Kind) bool { return kind.Folder != "" && len(kind.items(p)) > 0 })
}

// checkNotEmpty refuses a source that gives nothing, and says what it holds instead.
func (p *Playbook) checkNotEmpty() error {
	if p.givesSomething() {
		return nil
	}
	var seen []string
	for _, group := range groupBy(p.leftOut, func(f leftOutFile) string { return f.kind.one }) {
		seen = append(seen, describe(group))
	}
	for _, dir := range p.otherRepos {
		seen = append(seen, "a rules repo in "+dir)
	}
	hint := "playbook reads AGENTS.md, playbook.toml, profiles/, skills/NAME/SKILL.md and agents/NAME.md. " +
		"Name a folder that has one of them, or make one with `playbook init`."
	if slices.Contains(p.warnings, warning{text: packGuide}) {
		hint = packGuide + ". " + hint
	}
	hint = strings.Join(append(slices.Clone(p.withheld), hint), " ")
	if seen != nil {
		return fault.New("has nothing that playbook installs, only %s", strings.Join(seen, ", ")).
			In(p.Dir).Try("%s", hint)
	}
	if p.faulty > 0 {
		return fault.New("has no skill or subagent that can be read").In(p.Dir).Try("%s", hint)
	}
	return fault.New("is not a rules repo: %s", p.tree.describeTop()).In(p.Dir).Try("%s", hint)
}

func (t tree) describeTop() string {
	const maxNames = 8
	names, _ := t.names(".") // It has just been read.
	if len(names) == 0 {
		return "it is empty"
	}
	if len(names) > maxNames {
		names = append(names[:maxNames], fmt.Sprintf("and %d more", len(names)-maxNames))
	}
	return "nothing to install was found in " + strings.Join(names, ", ")
}
