package content

import (
	"slices"
	"strings"
	"unicode"

	"playbook/internal/fault"
)

// Permissions is [permissions].
type Permissions struct {
	Allow []string `json:"allow,omitempty" doc:"Run without asking."`
	Ask   []string `json:"ask,omitempty" doc:"Ask first."`
	Deny  []string `json:"deny,omitempty" doc:"Refuse."`
}

// Permission is one rule of [permissions].
type Permission struct {
	Decision string // allow, ask or deny
	Rule     string
	Private  bool
}

// DeniedCommand returns the pattern of a deny rule on commands, such as "git push *", or "" for any other rule.
func (p Permission) DeniedCommand() string {
	pattern, isCommand := strings.CutPrefix(p.Rule, "Bash(")
	switch {
	case p.Decision != "deny":
		return ""
	case p.Rule == "Bash":
		return "*"
	case isCommand:
		return strings.TrimSpace(strings.TrimSuffix(pattern, ")"))
	}
	return ""
}

// CommandPrefix returns the literal words of a rule such as Bash(git push *), or nil for any other rule.
func (p Permission) CommandPrefix() []string {
	command, isCommand := strings.CutPrefix(strings.TrimSuffix(p.Rule, ")"), "Bash(")
	command = strings.TrimSuffix(command, ":*")
	command = strings.TrimSuffix(command, " *")
	isSpecial := func(r rune) bool { return r < ' ' || strings.ContainsRune("*?\"'`$\\|&;<>()\u2028\u2029", r) }
	if !isCommand || strings.TrimSpace(command) == "" || strings.ContainsFunc(command, isSpecial) {
		return nil
	}
	return strings.Fields(command)
}

// PermissionRules lists [permissions], strictest first.
func (p *Playbook) PermissionRules() []Permission {
	return slices.Concat(
		p.permissionsFor("deny", p.Permissions.Deny),
		p.permissionsFor("ask", p.Permissions.Ask),
		p.permissionsFor("allow", p.Permissions.Allow),
	)
}

// permissionsFor marks each rule as private unless a shared layer has it.
func (p *Playbook) permissionsFor(decision string, rules []string) (permissions []Permission) {
	shared := map[any]bool{}
	for _, l := range p.layers {
		own, _ := l.lookUp([]string{"permissions", decision}).([]any)
		for _, rule := range own {
			shared[rule] = shared[rule] || !l.private
		}
	}
	for _, rule := range rules {
		permissions = append(permissions, Permission{Decision: decision, Rule: rule, Private: !shared[rule]})
	}
	return permissions
}

func (p *Playbook) checkPermissions() (problems []error) {
	for _, permission := range p.PermissionRules() {
		if !isPermissionRule(permission.Rule) {
			failure := fault.New("malformed permission rule %q", permission.Rule).
				Try("Write a tool's name, or a rule like Bash(npm test *) or Read(./.env).")
			problems = append(problems, p.blameElement(failure, permission.Rule, "permissions", permission.Decision))
		}
	}
	return problems
}

func isPermissionRule(rule string) bool {
	tool, _, hasArguments := strings.Cut(rule, "(")
	if !isName(tool, "-*.") || hasArguments && !strings.HasSuffix(rule, ")") {
		return false
	}
	// Only the names of MCP tools start in lower case.
	return !unicode.IsLower(rune(tool[0])) || strings.HasPrefix(tool, "mcp__")
}
