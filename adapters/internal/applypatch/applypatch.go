// Package applypatch reads the "*** Begin Patch" format of the apply_patch tool.
package applypatch

import (
	"path/filepath"
	"strings"

	"playbook/hooks"
)

// Parse lists a patch's edits, with paths resolved against dir. It accepts more than the tool does,
// so that no patch that the tool would apply goes unseen.
func Parse(patch, dir string) []hooks.FileEdit {
	p := parser{dir: dir}
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		if !p.marker(line) && p.inFile {
			p.content(line)
		}
	}
	p.endHunk()
	return p.edits
}

type parser struct {
	dir      string
	edits    []hooks.FileEdit
	inFile   bool
	old, new strings.Builder
}

func (p *parser) current() *hooks.FileEdit { return &p.edits[len(p.edits)-1] }

// updating reports whether the lines change a file, and do not add or delete one.
func (p *parser) updating() bool { return p.inFile && !p.current().Whole && !p.current().Deleted }

// marker handles a line that starts with "***", and reports whether it was one.
func (p *parser) marker(line string) bool {
	// Within an update, a leading space makes the line context.
	if !p.updating() {
		line = strings.TrimSpace(line)
	}
	rest, ok := strings.CutPrefix(line, "*** ")
	if !ok {
		return false
	}
	p.endHunk()
	verb, path, _ := strings.Cut(strings.TrimSpace(rest), ": ")
	switch verb {
	case "Add File":
		p.begin(hooks.FileEdit{Path: p.resolve(path), Whole: true, Hunks: []hooks.Hunk{{}}})
	case "Update File":
		p.begin(hooks.FileEdit{Path: p.resolve(path)})
	case "Delete File":
		p.begin(hooks.FileEdit{Path: p.resolve(path), Deleted: true})
	case "Move to":
		if p.inFile {
			p.current().MovedTo = p.resolve(path)
		}
	case "End Patch":
		p.inFile = false
	}
	return true
}

func (p *parser) begin(edit hooks.FileEdit) {
	p.edits = append(p.edits, edit)
	p.inFile = true
}

func (p *parser) content(line string) {
	switch {
	case strings.HasPrefix(line, "+"):
		addLine(&p.new, line[1:])
	case !p.updating():
		return
	case strings.HasPrefix(line, "@@"):
		p.endHunk()
	case strings.HasPrefix(line, "-"):
		addLine(&p.old, line[1:])
	default:
		addLine(&p.old, strings.TrimPrefix(line, " "))
		addLine(&p.new, strings.TrimPrefix(line, " "))
	}
}

func addLine(text *strings.Builder, line string) {
	text.WriteString(line)
	text.WriteByte('\n')
}

func (p *parser) endHunk() {
	if p.old.Len()+p.new.Len() == 0 {
		return
	}
	if edit := p.current(); edit.Whole {
		edit.Hunks[0].New += p.new.String()
	} else {
		edit.Hunks = append(edit.Hunks, hooks.Hunk{Old: p.old.String(), New: p.new.String()})
	}
	p.old.Reset()
	p.new.Reset()
}

func (p *parser) resolve(path string) string {
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.dir, path)
}
