export const PlaybookEnv = async () => ({
  "shell.env": async (_, { env }) => void Object.assign(env, settings),
})
