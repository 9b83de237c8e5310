package codex

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"playbook/adapters/internal/inspect"
	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

func check(in *harness.Inspection) {
	config, starts := readConfig(in, in.User())
	checkUserRules(in)
	for _, project := range in.Scopes()[1:] {
		checkProjectRules(in, project, config)
	}
	checkSkills(in)
	checkFolder(in, agentsDir, flawOfAgent)
	checkFolder(in, policyDir, flawOfPolicy)
	if starts {
		checkHooks(in, config)
	}
}

// readRules gives the one rules file of a scope that Codex reads, and whether that hides rules in the other.
func readRules(scope harness.Location) (path string, text []byte, hides bool) {
	text, _ = fsutil.ReadFile(rulesFile.At(scope)) // Doctor names a file of playbook's that cannot be read.
	override, _ := fsutil.ReadFile(overrideFile.At(scope))
	if len(bytes.TrimSpace(override)) > 0 && len(bytes.TrimSpace(text)) > 0 {
		return overrideFile.At(scope), override, true
	}
	return rulesFile.At(scope), text, false
}

// checkUserRules finds an override that hides playbook's block. Doctor names a project's override itself.
func checkUserRules(in *harness.Inspection) {
	hidden := rulesFile.At(in.User())
	override, _, hides := readRules(in.User())
	if hides && in.Owns(hidden) {
		failure := fault.New("Codex reads this file instead of %s", in.Show(hidden)).In(override).
			Try("Run `playbook sync`, which moves the rules into it, or rename it.")
		in.Report(harness.Broken, "rules-hidden", failure)
	}
}

func checkProjectRules(in *harness.Inspection, project harness.Location, config config) {
	path, text, _ := readRules(project)
	if len(text) > 0 && config.trustIn(in) == "untrusted" {
		failure := fault.New("Codex loads no rules from this project, which is marked as untrusted").In(config.path)
		in.Report(in.LevelOf(path), "rules-hidden", failure.Try("Remove its trust_level under [projects]."))
		return
	}
	limit := config.maxProjectRules()
	if len(text) <= limit {
		return
	}
	level := in.LevelOf(path)
	if _, blockIsRead, _ := in.Block.Get(text[:limit]); blockIsRead {
		level = harness.Warning
	}
	failure := fault.New("Codex reads only the first %d of its %d bytes", limit, len(text)).In(path).
		Try("Shorten it, or raise project_doc_max_bytes in %s.", in.Show(config.path))
	in.Report(level, "rules-cut", failure)
}

func checkSkills(in *harness.Inspection) {
	const depth = 6
	var listed []inspect.Skill
	scopeOf := map[string]string{}
	for _, scope := range in.Scopes() {
		shared := inspect.Skills(in, target.SharedSkills.At(scope), depth)
		for _, skill := range append(shared, inspect.Skills(in, ownSkillsDir.At(scope), depth)...) {
			flaw := skill.StrictFlaw()
			if skill.Linked || skill.HasBOM {
				flaw = inspect.LinkedOrEncoded
			}
			if flaw == "" {
				listed = append(listed, skill)
				scopeOf[skill.Path] = scope.Top
				continue
			}
			failure := fault.New("Codex passes over this skill: %s", flaw).In(skill.Path).
				Try("Make SKILL.md a plain UTF-8 file whose frontmatter has a description.")
			in.Report(in.LevelOf(skill.Path), "skill-ignored", failure)
		}
	}
	for skill, namesake := range inspect.Namesakes(listed) {
		if in.Owns(namesake.Path) {
			skill, namesake = namesake, skill
		}
		failure := fault.New("has the same name as %s, so $%s loads neither", in.Show(skill.Path), skill.ListedAs()).
			In(namesake.Path)
		if scopeOf[skill.Path] == scopeOf[namesake.Path] {
			const fix = "Move one of the two out of Codex's skill folders, or give it another name."
			in.Report(in.LevelOf(skill.Path), "duplicate-skill", failure.Try(fix))
		} else { // The skill still works everywhere else.
			const fix = "Ask for it in words, or keep it in one scope: `disable` leaves a skill out of an install."
			in.Report(harness.Warning, "duplicate-skill", failure.Try(fix))
		}
	}
}

// checkFolder reports the files of a folder that Codex passes over.
func checkFolder(in *harness.Inspection, folder target.Path, flawOf func(*harness.Inspection, string) *fault.Error) {
	dir := folder.At(in.Location)
	entries, _ := os.ReadDir(dir) // No folder, no files.
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !fsutil.Exists(path) {
			continue // Doctor names a link that leads nowhere.
		}
		if failure := flawOf(in, path); failure != nil {
			in.Report(in.LevelOf(path), harness.Ignored, failure.In(path))
		}
	}
}

func unfollowedLink() *fault.Error {
	return fault.New("is a link, which Codex does not follow here").Try("Put the file itself there.")
}

func flawOfPolicy(_ *harness.Inspection, path string) *fault.Error {
	if filepath.Ext(path) == ".rules" && inspect.IsLink(path) {
		return unfollowedLink()
	}
	return nil
}

func flawOfAgent(in *harness.Inspection, path string) *fault.Error {
	switch {
	case filepath.Ext(path) == ".md" && filepath.Base(path) != "README.md":
		return fault.New("is Markdown, which Codex does not read as a subagent").
			Try("Move it to agents/ in the rules repo, and playbook converts it.")
	case filepath.Ext(path) != ".toml":
		return nil
	case inspect.IsLink(path):
		return unfollowedLink()
	}
	text, ok := in.ReadText(path)
	if !ok {
		return nil
	}
	var file struct {
		agentFile
		Tools any `toml:"tools"`
	}
	err := toml.Unmarshal(text, &file)
	_, listsTools := file.Tools.([]any)
	complete := file.Name != "" && file.Description != "" && file.Instructions != ""
	if err != nil || listsTools || !complete {
		return fault.New("Codex drops this subagent").
			Try("Make it TOML with a name, a description and developer_instructions, and no list of tools.")
	}
	return nil
}

// dotEnvSwitches reads the .env file that Codex adds to every hook's environment.
// Only the switches matter to the guards, and the rest are often keys.
func dotEnvSwitches(in *harness.Inspection) (path string, switches map[string]string) {
	path = filepath.Join(in.Dir, ".env")
	text, _ := content.ReadHarnessText(path) // Codex passes over one that it cannot read.
	switches = map[string]string{}
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		name = strings.TrimSpace(name)
		if content.IsSwitch(name) {
			switches[name] = strings.Trim(value, `"' `)
		}
	}
	return path, switches
}

func checkDotEnv(in *harness.Inspection) {
	path, switches := dotEnvSwitches(in)
	inspect.Switches(in, path, switches)
}

func hookEnv(in *harness.Inspection) (env []string) {
	_, switches := dotEnvSwitches(in)
	for name, value := range switches {
		env = append(env, name+"="+value)
	}
	return env
}

func checkRepo(p *content.Playbook) []harness.Finding {
	if len(p.Rules) <= defaultProjectRules {
		return nil
	}
	const kilobytes = defaultProjectRules / 1024
	failure := fault.New("the rules come to more than the %d KB that Codex reads of a project install", kilobytes).
		In(filepath.Join(p.Dir, rulesName)).Try("Move what is seldom needed into skills.")
	return []harness.Finding{harness.Warning.Finding(string(claim.Rules), failure)}
}
