package claim

// Part is a share of an install that can be chosen or skipped.
type Part string

// The parts.
const (
	Rules       Part = "rules"
	Skills      Part = "skills"
	Agents      Part = "agents"
	Hooks       Part = "hooks"
	Guards      Part = "guards"
	Env         Part = "env"
	Timeouts    Part = "timeouts"
	MCP         Part = "mcp"
	Permissions Part = "permissions"
	Instincts   Part = "instincts"
)

// Parts lists every part.
func Parts() []Part {
	return []Part{Rules, Skills, Agents, Hooks, Guards, Env, Timeouts, MCP, Permissions, Instincts}
}
