package lint

import (
	"testing"

	"playbook/hooks"
	"playbook/hooks/internal/code"
)

func TestAReplacementHoldsTheLinesThatItTouches(t *testing.T) {
	const original = "a = f(1)\r\nb = f(1)\r\n"
	edit := hooks.FileEdit{Path: t.TempDir() + "/a.py", Hunks: []hooks.Hunk{{Old: "1", New: "2,3"}}}
	event := hooks.Event{Moment: hooks.AfterTool, Action: hooks.Edit, Edits: []hooks.FileEdit{edit}}
	change := code.Changes(&hooks.Call{Event: event})[0]
	for written, want := range map[string]bool{
		"a = f(2,3)\r\nb = f(1)\r\n":                 true,
		"a = f(2,3)\nb = f(2,3)\n":                   true,
		"a = f(2,3)\r\nb = f(1)\r\nmine = [2,3]\r\n": false,
		"mine = f(2,3)\r\nb = f(1)\r\n":              false,
	} {
		f := file{Change: change, original: original, written: written}
		if got := f.editHoldsChanges(); got != want {
			t.Errorf("%q: got %v, want %v", written, got, want)
		}
	}
}
