package content

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fault"
)

// leftOutKind is a kind of content that is not installed.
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

// skipItem names a skill or subagent that cannot be read. Unlike a bad hook or setting, it does not stop the rest.
func (p *Playbook) skipItem(in Input, problem error) {
	p.skipped++
	if in.Report != nil {
		in.Report(problem)
		return
	}
	text := strings.TrimSpace(problem.Error() + ". " + fault.From(problem).Hint)
	p.Withheld = append(p.Withheld, strings.ReplaceAll(text, p.Dir+string(filepath.Separator), ""))
}

// nameLeftOut warns of what looks like content and is not installed.
func (p *Playbook) nameLeftOut(Input) error {
	// What was cut out of an installed item is left out, whoever uses it.
	cutOut := p.leftOut
	p.leftOut = nil
	p.searchRepo()
	p.dropUsed()
	p.leftOut = append(cutOut, p.leftOut...)
	for _, notice := range p.notices() {
		p.warn("%s", notice.line())
	}
	for _, entry := range p.notSkills {
		dir := "skills/" + entry.Name()
		isNamed := slices.ContainsFunc(p.leftOut, func(f leftOutFile) bool { return strings.HasPrefix(f.path, dir+"/") })
		info, err := os.Stat(filepath.Join(p.Dir, dir))
		if !isNamed && !isHidden(entry.Name()) && (err != nil || info.IsDir()) {
			p.warn("%s has no SKILL.md, so it is not a skill", dir)
		}
	}
	return nil
}

// checkFound refuses a source that gives nothing, and says what it holds instead.
func (p *Playbook) checkFound() error {
	hasSettings := slices.ContainsFunc(p.layers, func(l layer) bool { return !l.private })
	items := len(p.Profiles) + len(p.Skills) + len(p.Agents) + len(p.Instincts)
	hasDisabled := slices.ContainsFunc(p.Disabled, func(item string) bool {
		kind, _, _ := strings.Cut(item, ":")
		return slices.Contains([]string{"skill", "agent", "instinct"}, kind)
	})
	if p.SharedRules != "" || hasSettings || hasDisabled || items > 0 {
		return nil
	}
	var seen []string
	for _, group := range p.leftOutByKind() {
		seen = append(seen, describe(group))
	}
	for _, dir := range p.otherRepos {
		seen = append(seen, "a rules repo in "+dir)
	}
	hint := "playbook reads AGENTS.md, playbook.toml, profiles/, skills/NAME/SKILL.md and agents/NAME.md. " +
		"Name a folder that has one of them, or make one with `playbook init`."
	if slices.Contains(p.Warnings, packGuide) {
		hint = packGuide + ". " + hint
	}
	hint = strings.Join(append(slices.Clone(p.Withheld), hint), " ")
	if seen != nil {
		return fault.New("has nothing that playbook installs, only %s", strings.Join(seen, ", ")).
			In(p.Dir).Try("%s", hint)
	}
	if p.skipped > 0 {
		return fault.New("has no skill or subagent that can be read").In(p.Dir).Try("%s", hint)
	}
	return fault.New("is not a rules repo: %s", describeTop(p.Dir)).In(p.Dir).Try("%s", hint)
}

func describeTop(dir string) string {
	const maxNames = 8
	names, _ := list(dir) // It has just been read.
	if len(names) == 0 {
		return "it is empty"
	}
	if len(names) > maxNames {
		names = append(names[:maxNames], fmt.Sprintf("and %d more", len(names)-maxNames))
	}
	return "nothing to install was found in " + strings.Join(names, ", ")
}
