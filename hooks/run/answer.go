package run

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/internal/harness"
)

// Harnesses cut added context at about 10 KB.
const maxAnswerBytes = 9000

// Strongest is the decision that wins, or zero for a pass.
func Strongest(verdicts []hooks.Verdict) hooks.Decision {
	var strongest hooks.Decision
	for _, verdict := range verdicts {
		strongest = max(strongest, verdict.Decision)
	}
	return strongest
}

// merge joins the messages of the strongest decision, and the notes. An ask that nobody would see becomes a deny.
func (r *Runtime) merge(verdicts []hooks.Verdict, canAsk bool) harness.Answer {
	answer := harness.Answer{Decision: Strongest(verdicts)}
	var reasons, notes, deciders []string
	for _, verdict := range verdicts {
		message := "playbook (" + verdict.Guard + "): " + verdict.Message
		switch verdict.Decision {
		case hooks.Note:
			notes = append(notes, message)
		case answer.Decision:
			reasons = append(reasons, message)
			deciders = append(deciders, verdict.Guard)
		}
	}
	answer.Reason = clip(strings.Join(reasons, "\n"), maxAnswerBytes)
	answer.Notes = clip(strings.Join(notes, "\n"), maxAnswerBytes-len(answer.Reason))
	if answer.Decision == hooks.Ask && !canAsk {
		slices.Sort(deciders)
		answer.Decision = hooks.Deny
		allow := r.program() + " guard off " + strings.Join(slices.Compact(deciders), " ") + " --for 15m"
		answer.Reason += "\nThis needs the user's approval, and no prompt can be shown here. Tell the user:" +
			" they can run it themselves, or allow it with `" + allow + "` in their own terminal."
	}
	return answer
}

// program is how the user's shell reaches this install.
func (r *Runtime) program() string {
	m := r.Machine
	isUsualInstall := !r.Installed || string(m.Own) == m.Abs("~/.local/share/playbook")
	if _, err := exec.LookPath("playbook"); err == nil && isUsualInstall {
		return "playbook"
	}
	if r.Installed {
		return m.Shell(m.Own.Binary())
	}
	self, _ := os.Executable()
	return m.Shell(self)
}

// clip cuts text to limit bytes, and marks the cut.
func clip(text string, limit int) string {
	limit = max(limit, 0)
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
