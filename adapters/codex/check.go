package codex

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"playbook/adapters/internal/hookwire"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

func check(in *harness.Inspection) {
	config, starts := readConfig(in, in.Scopes()[0])
	checkRules(in, config)
	checkSkills(in)
	checkFiles(in)
	if starts {
		checkHooks(in, config)
	}
	hookFile(in.Location).CallGuards(in, guardEntries(), harness.GuardRunner{Shell: "bash", Env: in.CheckDotEnv(filepath.Join(in.Dir, ".env")), Payload: hookwire.Canary})
}

func checkRules(in *harness.Inspection, config config) {
	for _, scope := range in.Scopes() {
		rules, override := scope.Path(".", rulesName), scope.Path(".", overrideName)
		text, _ := fsutil.ReadFile(rules) // Doctor names a file of playbook's that cannot be read.
		if shadow, _ := fsutil.ReadFile(override); len(bytes.TrimSpace(shadow)) > 0 && len(bytes.TrimSpace(text)) > 0 {
			// Doctor names a project's override itself.
			if !scope.Shared() && in.Owns(rules) {
				in.Report(harness.Broken, "rules-hidden", fault.New("Codex reads this file instead of %s", in.Show(rules)).In(override).
					Try("Run `playbook sync`, which moves the rules into it, or rename it."))
			}
			rules, text = override, shadow
		}
		if !scope.Shared() || len(text) == 0 {
			continue
		}
		if config.trustIn(in) == "untrusted" {
			in.Report(in.LevelOf(rules), "rules-hidden", fault.New("Codex loads no rules from this project, which is marked as untrusted").In(config.path).
				Try("Remove its trust_level under [projects]."))
		} else if limit := config.maxProjectRules(); len(text) > limit {
			level := harness.Warning
			if _, whole, _ := in.Block.Get(text[:limit]); !whole {
				level = in.LevelOf(rules)
			}
			in.Report(level, "rules-cut", fault.New("Codex reads only the first %d of its %d bytes", limit, len(text)).In(rules).
				Try("Shorten it, or raise project_doc_max_bytes in %s.", in.Show(config.path)))
		}
	}
}

func checkSkills(in *harness.Inspection) {
	const depth = 6
	var listed []harness.FoundSkill
	scopeOf := map[string]string{}
	for _, scope := range in.Scopes() {
		for _, skill := range append(in.FindSkills(scope.SharedSkillsDir(), depth), in.FindSkills(inFolder(scope, "skills"), depth)...) {
			flaw := skill.StrictFlaw()
			if skill.Linked || skill.Encoded {
				flaw = "its SKILL.md is a link or starts with a byte order mark"
			}
			if flaw == "" {
				listed, scopeOf[skill.Path] = append(listed, skill), scope.Top
				continue
			}
			in.Report(in.LevelOf(skill.Path), "skill-ignored", fault.New("Codex passes over this skill: %s", flaw).In(skill.Path).
				Try("Make SKILL.md a plain UTF-8 file whose frontmatter has a description."))
		}
	}
	for _, pair := range harness.Twins(listed) {
		if in.Owns(pair[1].Path) {
			pair[0], pair[1] = pair[1], pair[0]
		}
		// Across scopes, the skill still works everywhere else.
		level, fix := harness.Warning, "Ask for it in words, or keep it in one scope: `disable` leaves a skill out of an install."
		if scopeOf[pair[0].Path] == scopeOf[pair[1].Path] {
			level, fix = in.LevelOf(pair[0].Path), "Move one of the two out of Codex's skill folders, or give it another name."
		}
		in.Report(level, "duplicate-skill", fault.New("has the same name as %s, so $%s loads neither", in.Show(pair[0].Path), pair[0].ListedAs()).
			In(pair[1].Path).Try("%s", fix))
	}
}

// checkFiles finds the subagents and command rules that Codex passes over.
func checkFiles(in *harness.Inspection) {
	for dir, extension := range map[string]string{agentFolder(in.Location).Dir: ".toml", filepath.Dir(commandRulesFile(in.Location)): ".rules"} {
		entries, _ := os.ReadDir(dir) // No folder, no files.
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			var failure *fault.Error
			switch {
			case !fsutil.Exists(path):
			case filepath.Ext(path) == extension && entry.Type()&os.ModeSymlink != 0:
				failure = fault.New("is a link, which Codex does not follow here").Try("Put the file itself there.")
			case extension == ".toml" && filepath.Ext(path) == ".md" && entry.Name() != "README.md":
				failure = fault.New("is Markdown, which Codex does not read as a subagent").Try("Move it to agents/ in the rules repo, and playbook converts it.")
			case extension == ".toml" && filepath.Ext(path) == extension:
				failure = flawOfAgent(in, path)
			}
			if failure != nil {
				in.Report(in.LevelOf(path), harness.Ignored, failure.In(path))
			}
		}
	}
}

func flawOfAgent(in *harness.Inspection, path string) *fault.Error {
	var file struct {
		agentFile
		Tools any `toml:"tools"`
	}
	text, ok := in.ReadText(path)
	if !ok {
		return nil
	}
	err := toml.Unmarshal(text, &file)
	if _, listsTools := file.Tools.([]any); err != nil || listsTools || file.Name == "" || file.Description == "" || file.Instructions == "" {
		return fault.New("Codex drops this subagent").Try("Make it TOML with a name, a description and developer_instructions, and no list of tools.")
	}
	return nil
}

func checkRepo(p *content.Playbook) (findings []harness.Finding) {
	if len(p.Rules) > defaultProjectRules {
		failure := fault.New("the rules come to more than the %d KB that Codex reads of a project install", defaultProjectRules>>10).
			In(filepath.Join(p.Dir, rulesName)).Try("Move what is seldom needed into skills.")
		findings = append(findings, harness.Warning.Finding(string(claim.Rules), failure))
	}
	return findings
}
