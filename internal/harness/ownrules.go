package harness

import (
	"bytes"
	"path/filepath"
	"slices"

	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// OwnRules is a project's rules file that hides its AGENTS.md from one harness.
type OwnRules struct {
	Path   string // from the project's folder, with slashes
	Import string // the line in it that loads AGENTS.md after all; empty where the harness has no imports
	// Unless is a settings file that, if it names AGENTS.md, has the harness read both. It is looked for in the project and the home.
	Unless  string
	Private bool // one person's file, not the project's
}

// HidingRules lists the files in dir that keep a harness from the AGENTS.md there. There are none once one of them loads it.
func HidingRules(adapter Adapter, dir, home string) (hiding []OwnRules) {
	for _, own := range adapter.OwnRules {
		path, shared := filepath.Join(dir, own.Path), filepath.Join(dir, "AGENTS.md")
		if !fsutil.Exists(path) || own.Unless != "" && namesShared(own.Unless, dir, home) {
			continue
		}
		text, _ := content.ReadHarnessText(path) // A file that cannot be read imports nothing.
		if rest, err := (edit.Block{}).Remove(text); err == nil {
			text = rest
		}
		// A file that only holds playbook's block has no rules of the project's.
		if own.Private = own.Private || len(bytes.TrimSpace(text)) == 0; own.Import == "" {
			text = nil
		}
		if slices.Contains(loaded(path, text, home), fsutil.Real(shared)) {
			return nil
		}
		hiding = append(hiding, own)
	}
	return hiding
}

func namesShared(settings string, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		text, _ := content.ReadHarnessText(filepath.Join(dir, settings))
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

// loaded lists the resolved paths of a rules file that holds text, and of its imports.
func loaded(path string, text []byte, home string) []string {
	files := []string{fsutil.Real(path)}
	for _, found := range markdown.Imports(text) {
		if found.Inert == "" {
			files = append(files, fsutil.Real(found.Path(path, home)))
		}
	}
	return files
}
