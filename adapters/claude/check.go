package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/adapters/internal/inspect"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// checkImports finds the imports in the rules files that do not load.
func checkImports(in *harness.Inspection) {
	for _, file := range rulesFiles {
		path := file.At(in.Location)
		if path == "" {
			continue
		}
		for _, found := range inspect.Imports(in, path) {
			level := harness.Warning
			if found.Ours {
				level = harness.Broken
			}
			if failure := flawOfImport(in, path, found); failure != nil {
				in.Report(level, "import", failure.In(path).At(found.Line, 0))
			}
		}
	}
}

func flawOfImport(in *harness.Inspection, from string, found inspect.Import) *fault.Error {
	namesMarkdown := strings.EqualFold(filepath.Ext(strings.Trim(found.Name, `"'`)), ".md")
	inertOnPurpose := found.Inert != "" && !found.Ours
	if !namesMarkdown || inertOnPurpose {
		return nil
	}
	file := found.Path(from, in.Machine.Home)
	switch {
	case found.Inert != "":
		return fault.New("the import of the rules does not load: %s", found.Inert).
			Try("Move playbook's block, unindented, to the top of the file.")
	case !fsutil.Exists(file):
		failure := fault.New("the import of %s does not load: there is no such file", found.Name)
		if found.Ours {
			return failure.Try("Run %s.", in.Command("sync"))
		}
		return failure.Try("Correct the path. It takes no quotes or variables, and `\\ ` for a space.")
	case strings.Contains(found.Name, "#") || slices.ContainsFunc(strings.Split(found.Name, "/"), emphasised):
		return fault.New("the import of %s does not load: Markdown reads # and _ as marks", found.Name).
			Try("Import it through a link with a plain name.")
	case in.Shared() && !fsutil.Contains(in.Top, fsutil.Real(file)):
		return fault.New("the import of %s does not load in `claude -p`: it leaves the project", found.Name).
			Try("Copy the file into the project.")
	}
	return nil
}

func emphasised(name string) bool {
	return len(name) > 2 && name[0] == '_' && name[len(name)-1] == '_'
}

// checkHiddenSkills finds the commands that a skill hides, and the project's skills that the user's hide.
func checkHiddenSkills(in *harness.Inspection) {
	for _, skill := range inspect.Skills(in, skillsDir.At(in.Location), 1) {
		command := filepath.Join(commandsDir.At(in.Location), skill.Name+".md")
		if in.Owns(skill.Path) && fsutil.Exists(command) {
			failure := fault.New("is hidden by the skill %s", skill.Name).In(command)
			in.Report(harness.Warning, "duplicate-skill", failure.Try("Rename the command, or disable the skill."))
		}
	}
	for _, project := range in.Scopes()[1:] {
		for _, skill := range inspect.Skills(in, skillsDir.At(project), 1) {
			winner := filepath.Join(skillsDir.At(in.User()), skill.Name)
			if inspect.Differs(filepath.Join(winner, "SKILL.md"), filepath.Join(skill.Path, "SKILL.md")) {
				failure := fault.New("is hidden by a different skill of that name, %s", in.Machine.Tilde(winner)).
					In(skill.Path).Try("Rename or disable one of the two.")
				in.Report(harness.Warning, "duplicate-skill", failure)
			}
		}
	}
}
