package content

import (
	"strings"

	"playbook/hooks"
	"playbook/internal/fault"
)

func variableItems(p *Playbook) (items []Item) {
	for _, name := range Names(p.Env) {
		items = append(items, Item{Name: name, textToScan: Assignment(name, p.Env[name])})
	}
	return items
}

func removeVariable(p *Playbook, name string) { delete(p.Env, name) }

func (p *Playbook) checkVariables() (problems []error) {
	for _, name := range Names(p.Env) {
		if failure := CheckVariable(name); failure != nil {
			problems = append(problems, p.Blame(failure, "env", name))
		}
	}
	return problems
}

// IsSwitch reports whether a variable turns a guard off or moves playbook's folder.
func IsSwitch(name string) bool {
	switch strings.ToUpper(name) {
	case "PLAYBOOK_HOME", "PLAYBOOK_NO_HOOKS":
		return true
	case "AGENT_SKILLS_BUDGET":
		return false // A rules repo may set this limit.
	}
	return hooks.IsSwitch(name)
}

// CheckVariable says why [env] may not set a variable, or returns nil.
func CheckVariable(name string) *fault.Error {
	if !isName(name, "") {
		return fault.New("%q is not a variable's name", name).Try("Use letters, digits and underscores.")
	}
	if IsSwitch(name) {
		return fault.New("[env] may not set %s", name).Try(`To turn a guard off, write disable = ["guard:NAME"].`)
	}
	return nil
}

// Assignment spells a variable as the credential scan reads it. Single quotes say that no shell expands the value.
func Assignment(name, value string) string {
	if strings.Contains(value, "'") {
		return name + `="` + value + `"`
	}
	return name + "='" + value + "'"
}
