package edit

import (
	"encoding/json"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/fault"
)

// A table's lines may lie anywhere in a file, so SetAside turns them into marked comments where they stand.
const asideMark = "# playbook displaced "

// tableRecord starts the original of a table. No TOML value starts so.
const tableRecord = "table "

// asideTable is the original of a value that was not one piece of text.
type asideTable struct {
	// Inline restores the meaning when the file no longer allows more.
	Inline string `json:"inline"`
	// AddedHeader says that the parent got a header.
	AddedHeader bool `json:"addedHeader,omitempty"`
	// Was and Became are the inline table around it, when dotted keys in there spelled it.
	Was    string `json:"was,omitempty"`
	Became string `json:"became,omitempty"`
}

// markOf starts each line of a table that is set aside.
func markOf(key Key) string { return asideMark + dottedKey(key) + ": " }

func (d *tomlDocument) SetAside(key Key, value json.RawMessage) (string, error) {
	spelled, err := tomlFromJSON(value)
	if err != nil {
		return "", err
	}
	old, _, err := d.resolve(key)
	if err != nil {
		return "", err
	}
	if old == nil || len(key) == 0 {
		return "", nothingToSetAside(key)
	}
	at, rest := d.lookup(key)
	if at.pair != nil {
		if piece := inlineValue(at.pair.value, rest); piece != nil {
			original := piece.String()
			*piece = node{text: spelled.inline}
			d.record(key, spelled.meaning)
			return original, nil
		}
	}
	inline, err := inlineTOML(old)
	if err != nil {
		return "", err
	}
	record := asideTable{Inline: inline}
	if at.pair != nil {
		record.Was = at.pair.value.String()
		d.setInline(at.pair.value, rest, spelled.inline)
		record.Became = at.pair.value.String()
	} else {
		d.remove(key, func(statement *line) []*line {
			lines := plainLines(statement.String())
			for _, l := range lines {
				l.head = markOf(key) + l.head
			}
			return lines
		})
		record.AddedHeader = d.add(key, spelled)
	}
	d.record(key, spelled.meaning)
	return tableRecord + string(Encode(record)), nil
}

func inlineTOML(meaning any) (string, error) {
	var out strings.Builder
	err := toml.NewEncoder(&out).SetTablesInline(true).Encode(table{"v": meaning})
	return strings.TrimSpace(strings.TrimPrefix(out.String(), "v =")), err
}

func (d *tomlDocument) PutBack(key Key, original string) error {
	record := asideTable{Inline: original}
	encoded, isTable := strings.CutPrefix(original, tableRecord)
	if isTable {
		if err := json.Unmarshal([]byte(encoded), &record); err != nil {
			return fault.New("the saved value of %s is damaged: %w", dottedKey(key), err)
		}
	}
	value, err := tomlFromText(record.Inline)
	if err != nil {
		return err
	}
	if isTable && len(key) > 0 {
		if done, err := d.restoreTable(key, record, value); done || err != nil {
			return err
		}
	}
	_, err = d.set(key, value)
	return err
}

// restoreTable brings back the very lines that were set aside, provided that they still mean the same.
func (d *tomlDocument) restoreTable(key Key, record asideTable, value tomlValue) (bool, error) {
	if at, _ := d.lookup(key); at.pair != nil && at.pair.value.String() == record.Became {
		at.pair.value = &node{text: record.Was}
		d.record(key, value.meaning)
		return true, nil
	}
	if err := d.Delete(key); err != nil {
		return false, err
	}
	if record.AddedHeader {
		if _, err := d.Prune(key.parent()); err != nil {
			return false, err
		}
	}
	revived, dropped := d.withoutMarks(key)
	if restored, err := parseTOML(d.bom, revived); err == nil {
		expected := jsonSafe(d.meaning).(table)
		tableAt(expected, key.parent())[key.name()] = jsonSafe(value.meaning)
		if sameTOML(jsonSafe(restored.meaning), expected) {
			*d = *restored
			return true, nil
		}
	}
	// The lines would mean something else by now, so they go, and the caller writes the value anew.
	if cleaned, err := parseTOML(d.bom, dropped); err == nil && sameTOML(cleaned.meaning, d.meaning) {
		*d = *cleaned
	}
	return false, nil
}

// withoutMarks returns the file with the marked lines of key revived, and with only their comments left.
func (d *tomlDocument) withoutMarks(key Key) (revived, dropped string) {
	var with, without strings.Builder
	mark := markOf(key)
	for text := range strings.Lines(d.text()) {
		text, marked := strings.CutPrefix(text, mark)
		with.WriteString(text)
		if !marked {
			without.WriteString(text)
		} else if comments := TOML.comments(text); comments != nil {
			without.WriteString(comments[0] + d.layout.newline)
		}
	}
	return with.String(), without.String()
}
