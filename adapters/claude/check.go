package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/adapters/internal/hookwire"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/markdown"
)

func check(in *harness.Inspection) {
	env := checkSettings(in)
	for _, path := range rulesFiles(in.Location) {
		checkImports(in, path)
	}
	checkSkills(in)
	checkAgents(in)
	hookFile(in.Location).CallGuards(in, guardEntries(), harness.GuardRunner{
		Shell: "/bin/sh", Env: append(env, "CLAUDE_PROJECT_DIR="+in.WorkDir), Payload: hookwire.Canary,
	})
}

func checkImports(in *harness.Inspection, path string) {
	text, _ := content.ReadHarnessText(path) // Doctor names a file that cannot be read.
	block, _, _ := in.Block.Get(text)
	for _, found := range markdown.Imports(text) {
		// Other text with an @ in it is no attempt at an import.
		if !found.Alone || !strings.EqualFold(filepath.Ext(strings.Trim(found.Name, `"'`)), ".md") {
			continue
		}
		level, file := harness.Warning, found.Path(path, in.Machine.Home)
		ours := strings.ReplaceAll(strings.TrimSpace(block), `\ `, " ") == "@"+found.Name
		if ours {
			level = harness.Broken
		}
		_, inProject := strings.CutPrefix(fsutil.Real(file), in.Top+string(filepath.Separator))
		var failure *fault.Error
		switch {
		case found.Inert != "" && ours:
			failure = fault.New("the import of the rules does not load: %s", found.Inert).Try("Move playbook's block, unindented, to the top of the file.")
		case found.Inert != "":
		case !fsutil.Exists(file):
			failure = fault.New("the import of %s does not load: there is no such file", found.Name).
				Try("Correct the path. It takes no quotes or variables, and `\\ ` for a space.")
			if ours {
				failure = failure.Try("Run %s.", in.Command("sync"))
			}
		case strings.Contains(found.Name, "#") || slices.ContainsFunc(strings.Split(found.Name, "/"), emphasised):
			failure = fault.New("the import of %s does not load: Markdown reads # and _ as marks", found.Name).Try("Import it through a link with a plain name.")
		case in.Shared() && !inProject:
			failure = fault.New("the import of %s does not load in `claude -p`: it leaves the project", found.Name).Try("Copy the file into the project.")
		}
		if failure != nil {
			in.Report(level, "import", failure.In(path).At(found.Line, 0))
		}
	}
}

func emphasised(name string) bool {
	return len(name) > 2 && name[0] == '_' && name[len(name)-1] == '_'
}

func checkSkills(in *harness.Inspection) {
	dir := skillsDir(in.Location)
	var skills []harness.FoundSkill
	for _, skill := range in.FindSkills(dir, 2) {
		if filepath.Dir(skill.Path) == dir {
			skills = append(skills, skill)
		} else {
			in.Report(harness.Warning, "skill-ignored", fault.New("is nested too deep for Claude Code to load").In(skill.Path).Try("Move it up into %s.", in.Show(dir)))
		}
	}
	for _, pair := range harness.Twins(skills) {
		if pair[1].Name == pair[1].Declared {
			pair[0], pair[1] = pair[1], pair[0]
		}
		in.Report(harness.Warning, "duplicate-skill", fault.New("loads as a second skill beside %s", pair[0].Name).In(pair[1].Path).
			Try("If it is a backup, move it out of %s.", in.Show(dir)))
	}
	user := in.Scopes()[0]
	for _, skill := range skills {
		if command := filepath.Join(inFolder(in.Location, "commands"), skill.Name+".md"); in.Owns(skill.Path) && fsutil.Exists(command) {
			in.Report(harness.Warning, "duplicate-skill", fault.New("is hidden by the skill %s", skill.Name).In(command).Try("Rename the command, or disable the skill."))
		}
	}
	for _, project := range in.Scopes()[1:] {
		for _, skill := range in.FindSkills(skillsDir(project), 1) {
			if winner := filepath.Join(skillsDir(user), skill.Name); differs(filepath.Join(winner, "SKILL.md"), filepath.Join(skill.Path, "SKILL.md")) {
				in.Report(harness.Warning, "duplicate-skill", fault.New("is hidden by a different skill of that name, %s", in.Machine.Tilde(winner)).
					In(skill.Path).Try("Rename or disable one of the two."))
			}
		}
	}
}

// differs reports whether a file exists, and says something else than the other.
func differs(path, other string) bool {
	text, _ := content.ReadHarnessText(path)
	otherText, _ := content.ReadHarnessText(other)
	return text != nil && string(text) != string(otherText)
}

func checkAgents(in *harness.Inspection) {
	users := map[string]string{}
	for _, scope := range in.Scopes() {
		dir := agentFolder(scope).Dir
		// A folder that cannot be read gives Claude Code no subagent either.
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
			path := filepath.Join(dir, name)
			if err != nil || filepath.Ext(name) != ".md" || filepath.Base(name) == "README.md" || !fsutil.Exists(path) {
				return nil
			}
			switch text, ok := in.ReadText(path); {
			case !ok:
			case !hasKey(text, "name") || !hasKey(text, "description"):
				in.Report(in.LevelOf(path), "agent-ignored", fault.New("has no name or no description, so Claude Code passes over it").In(path).
					Try("Give its frontmatter both."))
			case !scope.Shared():
				users[harness.FrontmatterName(text)] = path
			default:
				if hidden := users[harness.FrontmatterName(text)]; in.Owns(hidden) && differs(hidden, path) {
					in.Report(harness.Warning, "agent-ignored", fault.New("takes the place of %s here", in.Show(hidden)).In(path).Try("Rename one of the two, if that is not meant."))
				}
			}
			return nil
		})
	}
}

// hasKey looks by line, since Claude Code forgives frontmatter that is not quite YAML.
func hasKey(text []byte, key string) bool {
	header, _, _ := markdown.SplitFrontmatter(text)
	return strings.Contains("\n"+string(header), "\n"+key+":")
}

func checkRepo(p *content.Playbook) (findings []harness.Finding) {
	tools := strings.Fields("Bash Read Edit Write Grep Glob Agent Task Monitor NotebookEdit WebFetch WebSearch Skill")
	respell := func(word string) string {
		if i := slices.IndexFunc(tools, func(tool string) bool { return tool != word && strings.EqualFold(tool, word) }); i >= 0 {
			return "Write it as " + tools[i] + "."
		}
		return ""
	}
	for _, agent := range p.Agents {
		for _, word := range agent.Tools {
			if fix := respell(word); fix != "" {
				failure := fault.New("the tool %s of subagent %s does not exist", word, agent.Name).In(filepath.Join(p.Dir, agent.File)).Try("%s", fix)
				findings = append(findings, harness.Broken.Finding("agent", failure))
			}
		}
	}
	for _, name := range content.Names(p.Hooks) {
		hook := p.Hooks[name]
		if !strings.Contains(hook.Event, "ToolUse") && !strings.HasPrefix(hook.Event, "Permission") || hook.Harnesses != nil && !slices.Contains(hook.Harnesses, "claude") {
			continue
		}
		never := func(matcher, fix string) {
			failure := fault.New("the matcher %s of hook %s matches no tool", matcher, name).Try("%s", fix)
			findings = append(findings, harness.Broken.Finding("hook", p.Blame(failure, "hooks", name, "matcher")))
		}
		if tool, _, isRule := strings.Cut(hook.Matcher, "("); isRule && slices.Contains(tools, tool) && !strings.Contains(hook.Matcher, "|") && strings.HasSuffix(hook.Matcher, ")") {
			never(hook.Matcher, "Write "+tool+", and look at the call in the script.")
		}
		for _, word := range harness.ToolNames(hook.Matcher) {
			if fix := respell(word); fix != "" {
				never(word, fix)
			}
		}
	}
	return findings
}
