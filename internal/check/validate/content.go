package validate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"playbook/internal/content"
	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

const maxDescription = 1024

func (v *validation) checkSkills(p *content.Playbook) {
	taken := map[string]string{}
	for _, skill := range p.Skills {
		path, name := filepath.Join(p.Dir, skill.Dir(), "SKILL.md"), cmp.Or(skill.Declared, skill.Name)
		report := func(level harness.Level, failure *fault.Error) { v.add(level.Finding("skill", failure.In(path))) }
		switch {
		case skill.Flaw != nil:
			report(harness.Broken, fault.From(skill.Flaw))
		case skill.StrictFlaw() != "":
			report(harness.Broken, fault.New("not every harness loads this skill: %s", skill.StrictFlaw()).
				Try("Give its frontmatter a description, and a name of at most 64 characters."))
		case taken[name] != "":
			report(harness.Broken, fault.New("has the same name as %s: %s", filepath.ToSlash(taken[name]), name).Try("Give each skill the name of its folder."))
		case name != skill.Name:
			report(harness.Warning, fault.New("some harnesses call this skill %s, and others %s", name, skill.Name).Try("Give it the name of its folder."))
		}
		if length := utf8.RuneCountInString(skill.Description); length > maxDescription {
			report(harness.Broken, fault.New("its description has %d characters, and harnesses cut or refuse one past %d", length, maxDescription).
				Try("Move the detail into the body."))
		}
		taken[name] = cmp.Or(taken[name], skill.Dir())
	}
}

func (v *validation) checkVariables(p *content.Playbook) {
	for _, name := range content.Names(p.Env) {
		// The scan of the files names a value that it knows by its look.
		if value := p.Env[name]; credential.SecretName(name) && value != "" && !strings.HasPrefix(value, "$") && credential.Find(name+`="`+value+`"`) == nil {
			failure := fault.New("[env] gives %s a value, and its name is that of a secret", name).Try("Move it to a private overlay.")
			v.add(harness.Warning.Finding("credential", p.Blame(failure, "env", name)))
		}
	}
}

// checkCommitted finds the hooks' scripts that work in this checkout and would not in a clone.
func (v *validation) checkCommitted(p *content.Playbook) {
	for _, name := range content.Names(p.Hooks) {
		script := p.Hooks[name].Program()
		path := filepath.Join(v.dir, script)
		info, err := os.Stat(path)
		if script == "" || err != nil {
			continue
		}
		if p.KnownPrivate(script) {
			v.add(harness.Broken.Finding("hook", fault.New("hook %s runs this file, which git ignores", name).In(path).Try("Commit it, or move the hook to an overlay.")))
		} else if info.Mode()&0o100 != 0 && slices.Contains(v.files, file{filepath.ToSlash(script), plainFile}) {
			v.add(harness.Broken.Finding("hook", fault.New("hook %s runs this file, which git does not hold as executable", name).In(path).
				Try("Run `git update-index --chmod=+x %s`, and commit that.", script)))
		}
	}
}
