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
)

const maxDescription = 1024

func (v *validation) checkSkills(p *content.Playbook) {
	folderOf := map[string]string{} // by the name that harnesses list
	for _, skill := range p.Skills {
		path := filepath.Join(p.Dir, skill.Dir(), content.SkillFile)
		name := cmp.Or(skill.Declared, skill.Name)
		switch {
		case skill.Flaw != nil:
			v.broken("skill", fault.From(skill.Flaw).In(path))
		case skill.StrictFlaw() != "":
			v.broken("skill", fault.New("not every harness loads this skill: %s", skill.StrictFlaw()).In(path).
				Try("Give its frontmatter a description, and a name of at most 64 characters."))
		case folderOf[name] != "":
			v.broken("skill", fault.New("has the same name as %s: %s", folderOf[name], name).In(path).
				Try("Give each skill the name of its folder."))
		case name != skill.Name:
			v.warn("skill", fault.New("some harnesses call this skill %s, and others %s", name, skill.Name).In(path).
				Try("Give it the name of its folder."))
		}
		if length := utf8.RuneCountInString(skill.Description); length > maxDescription {
			const tooLong = "its description has %d characters, and harnesses cut or refuse one past %d"
			v.broken("skill", fault.New(tooLong, length, maxDescription).In(path).Try("Move the detail into the body."))
		}
		folderOf[name] = cmp.Or(folderOf[name], filepath.ToSlash(skill.Dir()))
	}
}

func (v *validation) checkVariables(p *content.Playbook) {
	for _, name := range content.Names(p.Env) {
		value := p.Env[name]
		isLiteral := value != "" && !strings.HasPrefix(value, "$")
		// A value that is known by its look has been reported by the scan of the files.
		if isLiteral && credential.SecretName(name) && credential.Find(name+`="`+value+`"`) == nil {
			failure := fault.New("[env] gives %s a value, and its name is that of a secret", name).
				Try("Move it to a private overlay.")
			v.warn("credential", p.Blame(failure, "env", name))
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
		executable := info.Mode()&0o100 != 0
		if p.IsKnownPrivate(script) {
			v.broken("hook", fault.New("hook %s runs this file, which git ignores", name).In(path).
				Try("Commit it, or move the hook to an overlay."))
		} else if executable && slices.Contains(v.files, file{name: script, mode: plainFile}) {
			v.broken("hook", fault.New("hook %s runs this file, which git does not hold as executable", name).In(path).
				Try("Run `git update-index --chmod=+x %s`, and commit that.", script))
		}
	}
}
