export const PlaybookTimeouts = async () => ({
  async "tool.execute.before"({ tool }, { args }) {
    if (tool === "bash") args.timeout ??= settings
  },
})
