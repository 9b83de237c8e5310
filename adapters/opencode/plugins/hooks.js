// A rules repo's hooks see tools as playbook.toml names them, and arguments in snake case.
const names = {
  bash: "Bash", read: "Read", write: "Write", edit: "Edit", grep: "Grep", glob: "Glob", task: "Agent", skill: "Skill",
  webfetch: "WebFetch", websearch: "WebSearch", todowrite: "TodoWrite", question: "AskUserQuestion",
}
const snakeCase = ([key, value]) => [key.replace(/[A-Z]/g, (letter) => "_" + letter.toLowerCase()), value]

export const PlaybookHooks = async (context) => {
  let servers = []
  const hooks = commandHooks(context, (tool, args) => {
    const server = servers.find((name) => tool.startsWith(name + "_"))
    if (server) return { tool_name: `mcp__${server}__${tool.slice(server.length + 1)}`, tool_input: args }
    return { tool_name: names[tool] ?? tool, tool_input: Object.fromEntries(Object.entries(args ?? {}).map(snakeCase)) }
  })
  return { ...hooks, config: async (config) => void (servers = Object.keys(config.mcp ?? {}).sort().reverse()) }
}
