package codex

import "testing"

// The digest was taken from Codex itself.
func TestTrustHash(t *testing.T) {
	const want = "sha256:e858b0fa107866bd5702cb2dffd866040cad81f83f76ff7697d1c7fad904b5e5"
	if got := trustHash("PreToolUse", []byte(`{"matcher":"Bash","hooks":[{"type":"command","command":"echo a"}]}`)); got != want {
		t.Errorf("got %s", got)
	}
}
