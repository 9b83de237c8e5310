package receipt

import (
	"path/filepath"
	"strings"

	"playbook/internal/claim"
)

// Format 1 began without some of today's keys. This file says what a receipt means where it lacks them.

// impliedItem is the name of a record's item where the stored record has no "item" key. That key is written only
// where this answer would be wrong, so that committed receipts stay as they are.
// This is the only code that reads a label.
func impliedItem(record *Record) string {
	switch record.Part {
	case claim.Skills:
		return filepath.Base(record.Path)
	case claim.Agents:
		return strings.TrimSuffix(filepath.Base(record.Path), filepath.Ext(record.Path))
	}
	for _, prefix := range []string{"hook ", "env ", "MCP server ", "instinct "} {
		if name, found := strings.CutPrefix(record.Label, prefix); found {
			return name
		}
	}
	return ""
}

func addImpliedItems(records []Record) {
	for i := range records {
		if records[i].Item == "" {
			records[i].Item = impliedItem(&records[i])
		}
	}
}

func dropImpliedItems(records []Record) {
	for i := range records {
		if records[i].Item == impliedItem(&records[i]) {
			records[i].Item = ""
		}
	}
}

// addImpliedNoOps gives each positional shape without a "no_op" key the only one that was in use before that key.
func addImpliedNoOps(r Receipt) {
	add := func(shape *claim.Shape) {
		if shape != nil && shape.Positional && shape.NoOp == "" {
			shape.NoOp = `{"type":"command","command":"true"}`
		}
	}
	for i := range r.Records {
		add(r.Records[i].Shape)
	}
	for _, aside := range r.SetAside {
		add(aside.Shape)
		for _, piece := range aside.Pieces {
			add(piece.Shape)
		}
	}
}
