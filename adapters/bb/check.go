package bb

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"playbook/adapters/internal/inspect"
	"playbook/adapters/internal/target"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

func check(in *harness.Inspection) {
	checkImports(in)
	checkEnv(in)
	for _, scope := range in.Scopes() {
		checkSkills(in, skillsDir.At(scope))
	}
}

func checkImports(in *harness.Inspection) {
	path := rulesFile.At(in.Location)
	for _, found := range inspect.Imports(in, path) {
		if found.Inert != "" || filepath.Ext(found.Name) != ".md" {
			continue
		}
		failure := fault.New("bb does not expand the import of %s", found.Name).In(path).At(found.Line, 0)
		if found.Ours {
			in.Report(harness.Broken, "import", failure.Try("Run %s.", in.Command("sync --force")))
		} else {
			const fix = "Put the text in the rules repo, which playbook inlines for bb."
			in.Report(harness.Warning, "import", failure.Try(fix))
		}
	}
}

// checkEnv looks at the variables that bb gives every thread, and so every hook.
func checkEnv(in *harness.Inspection) {
	path := filepath.Join(in.Dir, envFile)
	text, _ := fsutil.ReadFile(path) // bb cannot read it either.
	var file struct{ Env map[string]string }
	_ = json.Unmarshal(text, &file) // A broken file sets nothing.
	inspect.Switches(in, path, file.Env)
}

// checkSkills looks at one of bb's own skill folders.
func checkSkills(in *harness.Inspection, dir string) {
	for _, skill := range inspect.Skills(in, dir, 1) {
		shared := filepath.Join(target.SharedSkills.At(in.Location), skill.Name)
		if flaw := flawOf(skill); flaw != "" {
			failure := fault.New("bb passes over this skill: %s", flaw).In(skill.Path).
				Try("Correct that, or move the skill to the rules repo, whose skills reach bb through the other harnesses.")
			in.Report(harness.Warning, "skill-ignored", failure)
		} else if fsutil.Exists(shared) {
			failure := fault.New("threads get both this skill and %s", in.Show(shared)).In(skill.Path)
			in.Report(harness.Warning, "duplicate-skill", failure.Try("Remove or rename one of the two."))
		}
	}
}

func flawOf(skill inspect.Skill) string {
	const maxDescription = 1024
	switch {
	case skill.Linked || inspect.IsLink(skill.Path) || inspect.IsLink(filepath.Dir(skill.Path)):
		return "it is reached through a link"
	case skill.StrictFlaw() != "":
		return skill.StrictFlaw()
	case skill.HasBOM:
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
			failure := fault.New("bb has a skill of its own with this name").In(filepath.Join(p.Dir, skill.Dir()))
			findings = append(findings, harness.Warning.Finding("skill", failure.Try("Rename the skill.")))
		}
	}
	return findings
}
