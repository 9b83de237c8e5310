export const PlaybookGuards = async (context) => commandHooks(context, (tool, args) => ({ tool_name: tool, tool_input: args }))
