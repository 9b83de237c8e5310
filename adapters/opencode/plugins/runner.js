import { spawn } from "node:child_process"

// run gives a hook's reply. Only exit status 2 blocks: a missing program, a crash or a timeout passes.
function run({ command, timeout = 60000 }, payload, env) {
  return new Promise((resolve) => {
    const child = spawn("sh", ["-c", command], { cwd: payload.cwd, env: { ...process.env, ...env }, detached: true })
    const timer = setTimeout(() => {
      resolve({})
      try {
        process.kill(-child.pid, "SIGKILL")
      } catch {} // It has just ended.
    }, timeout)
    const finish = (reply) => (clearTimeout(timer), resolve(reply))
    let stdout = "", stderr = ""
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text))
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text))
    child.on("error", () => finish({}))
    child.on("close", (status) => {
      if (status === 2) return finish({ block: stderr.trim() || "Blocked by a hook." })
      finish(status === 0 ? replyIn(stdout, payload.hook_event_name) : {})
    })
    child.stdin.on("error", () => {}).end(JSON.stringify(payload)) // A hook need not read its input.
  }).catch(() => ({}))
}

// replyIn reads what a hook printed. Nobody can be asked here, so an ask blocks.
function replyIn(stdout, event) {
  try {
    const { decision, reason, hookSpecificOutput: specific = {} } = JSON.parse(stdout)
    const blocks = ["block", "deny", "ask"].includes(specific.permissionDecision ?? decision)
    return { block: blocks && (specific.permissionDecisionReason || reason || "Blocked by a hook."), context: specific.additionalContext }
  } catch {
    return { context: event === "SessionStart" && stdout.trim() }
  }
}

// commandHooks runs the handlers in settings. describe gives the name and the input under which they see a tool call.
function commandHooks(context, describe) {
  const { directory, worktree } = context
  const env = { CLAUDE_PROJECT_DIR: worktree && worktree !== "/" ? worktree : directory }
  const subagents = new Map(), starts = new Map(), notes = new Map()
  const texts = (replies, ...keys) => replies.flatMap((reply) => keys.map((key) => reply[key])).filter(Boolean).join("\n\n")

  function fire(event, sessionID, tool, fields) {
    const fits = ({ tools, mcp }) => (!tools && !mcp) || tools?.includes(tool) || (mcp && new RegExp(mcp).test(fields.tool_name))
    const payload = { hook_event_name: event, session_id: sessionID, ...subagents.get(sessionID), cwd: directory, ...fields }
    return Promise.all(settings.filter((handler) => handler.event === event && fits(handler)).map((handler) => run(handler, payload, env)))
  }

  // A throw skips the later plugins, so the first of playbook's to see a call asks all of them.
  const shared = (context.playbook ??= { judges: [], judged: new WeakSet() })
  shared.judges.push(async ({ tool, sessionID, callID }, { args }) => {
    const replies = await fire("PreToolUse", sessionID, tool, { tool_use_id: callID, ...describe(tool, args) })
    if (texts(replies, "context")) notes.set(callID, replies)
    return replies
  })

  return {
    async event({ event }) {
      if (event.type !== "session.created") return
      const { id, parentID, agent } = event.properties.info
      if (parentID) subagents.set(id, { session_id: subagents.get(parentID)?.session_id ?? parentID, agent_id: id, agent_type: agent })
      else starts.set(id, fire("SessionStart", id, "", { source: "startup" }))
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const text = texts((await starts.get(sessionID)) ?? [], "context")
      if (text) system.push(text)
    },
    async "tool.execute.before"(call, output) {
      if (shared.judged.has(call)) return
      shared.judged.add(call)
      const replies = await Promise.all(shared.judges.map((judge) => judge(call, output)))
      const reasons = texts(replies.flat(), "block")
      if (reasons) throw new Error(reasons)
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      if (!result) return
      const output = result.output ?? result.content?.map((part) => part.text ?? part.resource?.text ?? "").join("\n")
      const response = { output, exit: result.metadata?.exit }
      const replies = await fire("PostToolUse", sessionID, tool, { tool_use_id: callID, ...describe(tool, args), tool_response: response })
      const text = texts([...(notes.get(callID) ?? []), ...replies], "block", "context")
      notes.delete(callID)
      if (text && result.content) result.content.push({ type: "text", text })
      else if (text) result.output += "\n\n" + text
    },
  }
}
