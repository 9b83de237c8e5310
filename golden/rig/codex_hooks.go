package rig

import codexadapter "playbook/adapters/codex"

// CodexHook is a hook as Codex itself lists it.
type CodexHook = codexadapter.Hook

// CodexHooks asks Codex's app-server for the hooks that apply in the project. A warning about them fails the test.
func (s *Sandbox) CodexHooks() []CodexHook {
	s.t.Helper()
	list, err := codexadapter.ListHooks(s.Harness(Codex, codexadapter.AppServerArgs()...), s.Project)
	s.check(err)
	if len(list.Warnings) > 0 {
		s.t.Fatalf("hooks/list: %+v", list)
	}
	return list.Hooks
}

// TrustCodexHooks trusts the hooks through Codex, as a user does in its review dialog.
func (s *Sandbox) TrustCodexHooks(hooks ...CodexHook) {
	s.t.Helper()
	trust := map[string]any{}
	for _, hook := range hooks {
		trust[hook.Key] = map[string]string{"trusted_hash": hook.CurrentHash}
	}
	edits := map[string][]map[string]any{"edits": {{"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": trust}}}
	s.check(codexadapter.Call(s.Harness(Codex, codexadapter.AppServerArgs()...), "config/batchWrite", edits, new(any)))
}
