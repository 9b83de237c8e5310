package receipt

import (
	"path/filepath"
	"strings"

	"playbook/internal/claim"
)

// impliedItem is the name of a record's item where the stored record has no "item" key. Format 1 began without that
// key, so it is written only where this answer would be wrong, and committed receipts stay as they are.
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
