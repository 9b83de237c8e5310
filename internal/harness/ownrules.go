package harness

import (
	"bytes"
	"path/filepath"
	"slices"

	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
)

// OwnRules is a project's rules file that hides its AGENTS.md from one harness.
type OwnRules struct {
	Path   string // from the project's folder, with slashes
	Import string // the line in it that loads AGENTS.md after all; empty where the harness has no imports
	// Unless is a settings file, in the project or the home, that has the harness read both if it names AGENTS.md.
	Unless  string
	Private bool // one person's file, not the project's
}

// HidingRules lists the files in dir that keep a harness from the AGENTS.md there. There are none if one loads it.
func HidingRules(adapter Adapter, dir, home string) (hiding []OwnRules) {
	agents := filepath.Join(dir, "AGENTS.md")
	for _, own := range adapter.OwnRules {
		path := filepath.Join(dir, own.Path)
		if !fsutil.Exists(path) || own.readsBoth(dir, home) {
			continue
		}
		text := withoutBlock(path, edit.Block{})
		if len(bytes.TrimSpace(text)) == 0 {
			own.Private = true // A file that only holds playbook's block has no rules of the project's.
		}
		if own.Import == "" {
			text = nil // The harness follows no imports, though the file may be a link to AGENTS.md.
		}
		if slices.Contains(loadedFiles(path, text, home), fsutil.Real(agents)) {
			return nil
		}
		hiding = append(hiding, own)
	}
	return hiding
}

// readsBoth reports whether the settings in one of dirs have the harness read AGENTS.md as well.
func (o OwnRules) readsBoth(dirs ...string) bool {
	return o.Unless != "" && slices.ContainsFunc(dirs, func(dir string) bool {
		text, _ := content.ReadHarnessText(filepath.Join(dir, o.Unless)) // What cannot be read names nothing.
		return bytes.Contains(text, []byte(`"AGENTS.md"`))
	})
}

// Remedy says how to make the harness read AGENTS.md as well.
func (o OwnRules) Remedy() string {
	if o.Import == "" {
		return "merge the two, or rename it"
	}
	return "add the line " + o.Import + " to it"
}

// SplitRules says whether a project's rules file has text of its own, and whether it has playbook's block.
func SplitRules(path string) (theirs, ours bool) {
	text, _ := content.ReadHarnessText(path) // What cannot be read holds neither.
	rest, err := edit.Block{}.Remove(text)
	return err != nil || len(bytes.TrimSpace(rest)) > 0, len(rest) < len(text)
}
