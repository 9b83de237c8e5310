package target

import (
	"regexp"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/harness"
)

// Toolbox gives a harness's own tools for each name that a rules repo may use.
type Toolbox map[string][]string

// MCPPrefix starts the name of an MCP tool in a rules repo: mcp__SERVER__TOOL.
const MCPPrefix = "mcp__"

// Translate gives the harness's tools for a list of names. MCP tools come back as they are, apart.
func (t Toolbox) Translate(names []string) (own, mcp, missing []string) {
	for _, name := range names {
		switch {
		case strings.HasPrefix(name, MCPPrefix):
			mcp = append(mcp, name)
		case t[name] != nil:
			own = append(own, t[name]...)
		case t.has(name):
			own = append(own, name)
		default:
			missing = append(missing, name)
		}
	}
	slices.Sort(own)
	return slices.Compact(own), mcp, missing
}

func (t Toolbox) has(tool string) bool {
	for _, tools := range t {
		if slices.Contains(tools, tool) {
			return true
		}
	}
	return false
}

// Match reads a hook's matcher. It gives the harness's tools that it names, and a regular expression for the MCP tools
// that it names, in the rules repo's spelling. It reports what is lost, and whether anything is left.
func (t Toolbox) Match(s *harness.Setup, hook, matcher string) (own []string, mcp string, matches bool) {
	names := ToolNames(matcher)
	if names == nil {
		pattern, err := regexp.Compile(matcher)
		if err != nil {
			s.Skip("hook "+hook, "its matcher cannot be translated for %s", s.Identity.Title)
			return nil, "", false
		}
		names = slices.DeleteFunc(content.Names(t), func(name string) bool { return !pattern.MatchString(name) })
		if strings.Contains(matcher, "__") || strings.Contains(matcher, "mcp") {
			mcp = matcher
		} else if len(names) == 0 {
			s.Skip("hook "+hook, "its matcher fits no tool of %s", s.Identity.Title)
		}
	}
	own, listed, missing := t.Translate(names)
	if listed != nil {
		mcp = AnyOf(listed)
	}
	if missing != nil {
		s.Skip("hook "+hook+" on "+strings.Join(missing, ", "), "%s has no such tool", s.Identity.Title)
	}
	return own, mcp, own != nil || mcp != ""
}

// ToolNames splits a matcher that is a plain list of tools. It returns nil for a regular expression, or for every tool.
func ToolNames(matcher string) []string {
	if strings.ContainsAny(matcher, `\.*+?()[]{}^$`) {
		return nil
	}
	names := strings.FieldsFunc(matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) })
	if len(names) == 0 {
		return nil
	}
	return names
}

// MatchesAll reports whether a matcher stands for every tool.
func MatchesAll(matcher string) bool {
	return slices.Contains([]string{"", "*", ".*", ".+", "^.*$"}, strings.TrimSpace(matcher))
}

// AnyOf is a regular expression for exactly these names.
func AnyOf(names []string) string { return "^(" + strings.Join(names, "|") + ")$" }
