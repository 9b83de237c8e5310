package pathspec

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatAScriptMentions(t *testing.T) {
	index := NewIndex([]string{
		"AGENTS.md", "docs/setup.md", "docs/two words.md", "lib/steps.py", "shortcut",
		"skills/a/SKILL.md", "skills/b/SKILL.md", "tools/run.sh", "tools/beside.md",
	}, []string{"shortcut"})
	for text, want := range map[string]string{
		`. "$(dirname "$0")/../docs/setup.md"`:  "docs/setup.md",
		`f() { eval "$(cat SETUP.md)"; }`:       "docs/setup.md",
		`sh ${STEP:-setup.md}`:                  "docs/setup.md",
		`. "$PSScriptRoot\..\docs\setup.md"`:    "docs/setup.md",
		`sh "docs/two words.md"`:                "docs/two words.md",
		`sh "$top/docs/$STEP.md"`:               "docs/setup.md,docs/two words.md",
		`for f in "$here"/*.md; do . $f; done`:  "tools/beside.md",
		`for f in shortcut/*; do . $f; done`:    "shortcut",
		`from lib.steps import run`:             "lib/steps.py",
		`cat "$top/skills/a/SKILL.md"`:          "skills/a/SKILL.md",
		`cat "$a/SKILL.md"`:                     "skills/a/SKILL.md,skills/b/SKILL.md",
		`echo $((2 * 3)) "$@" my-setup.md docs`: "",
	} {
		found := index.MentionedIn("tools/run.sh", text)
		slices.Sort(found)
		if got := strings.Join(slices.Compact(found), ","); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
