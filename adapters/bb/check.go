package bb

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/markdown"
)

func check(in *harness.Inspection) {
	checkImports(in)
	checkEnv(in)
	for _, scope := range in.Scopes() {
		checkSkills(in, scope.Path(".bb", "skills"))
	}
}

func checkImports(in *harness.Inspection) {
	path := rulesFile(in.Location)
	text, _ := content.ReadHarnessText(path) // Doctor names a file that cannot be read.
	block, _, _ := in.Block.Get(text)
	for _, found := range markdown.Imports(text) {
		if !found.Alone || found.Inert != "" || filepath.Ext(found.Name) != ".md" {
			continue
		}
		failure := fault.New("bb does not expand the import of %s", found.Name).In(path).At(found.Line, 0)
		if block == "@"+found.Name {
			in.Report(harness.Broken, "import", failure.Try("Run %s.", in.Command("sync --force")))
		} else {
			in.Report(harness.Warning, "import", failure.Try("Put the text in the rules repo, which playbook inlines for bb."))
		}
	}
}

// checkEnv looks at the variables that bb gives every thread, and so every hook.
func checkEnv(in *harness.Inspection) {
	path := filepath.Join(in.Dir, "env.json")
	text, _ := fsutil.ReadFile(path) // bb cannot read it either.
	var file struct{ Env map[string]string }
	_ = json.Unmarshal(text, &file) // A broken file sets nothing.
	in.CheckSwitches(harness.Warning, path, file.Env)
}

// checkSkills looks at one of bb's own skill folders, which playbook leaves alone.
func checkSkills(in *harness.Inspection, dir string) {
	for _, skill := range in.FindSkills(dir, 1) {
		if flaw := flawOf(skill); flaw != "" {
			in.Report(harness.Warning, "skill-ignored", fault.New("bb passes over this skill: %s", flaw).In(skill.Path).
				Try("Correct that, or move the skill to the rules repo, whose skills reach bb through the other harnesses."))
		} else if shared := filepath.Join(in.SharedSkillsDir(), skill.Name); fsutil.Exists(shared) {
			in.Report(harness.Warning, "duplicate-skill", fault.New("threads get both this skill and %s", in.Show(shared)).In(skill.Path).
				Try("Remove or rename one of the two."))
		}
	}
}

func flawOf(skill harness.FoundSkill) string {
	const maxDescription = 1024
	linked := func(path string) bool {
		_, err := os.Readlink(path)
		return err == nil
	}
	switch {
	case skill.Linked || linked(skill.Path) || linked(filepath.Dir(skill.Path)):
		return "it is reached through a link"
	case skill.StrictFlaw() != "":
		return skill.StrictFlaw()
	case skill.Encoded:
		return "its SKILL.md starts with a byte order mark"
	case skill.Declared != skill.Name || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(skill.Name):
		return "its name must be the folder's, in lower-case letters, digits and hyphens"
	case utf8.RuneCountInString(skill.Description) > maxDescription:
		return "its description is longer than 1024 characters"
	}
	return ""
}

func checkRepo(p *content.Playbook) (findings []harness.Finding) {
	own := strings.Fields("bb-cli bb-plugin-authoring skill-creator submit-a-plugin automations")
	for _, skill := range p.Skills {
		if slices.Contains(own, skill.Name) {
			failure := fault.New("bb has a skill of its own with this name").In(filepath.Join(p.Dir, skill.Dir())).Try("Rename the skill.")
			findings = append(findings, harness.Warning.Finding("skill", failure))
		}
	}
	return findings
}
