// The last rule that matches wins, and an agent's rules follow the general ones. The key is one that users do not write,
// so it comes last and leaves their rules for bash as they are.
export const PlaybookPermissions = async () => ({
  async config(config) {
    for (const holder of [config, ...Object.values(config.agent ?? {})]) {
      const theirs = typeof holder.permission === "string" ? { "*": holder.permission } : holder.permission
      holder.permission = { ...theirs, "bash*": { ...theirs?.["bash*"], ...settings } }
    }
  },
})
