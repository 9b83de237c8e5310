package claim

import (
	"strings"

	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Document is a settings file that holds values and arrays.
type Document struct {
	Path   string
	Format edit.Format
}

// Value claims the value at a key.
func (d Document) Value(part Part, key edit.Key, value any) Claim {
	return Claim{
		Slot:   Slot{Kind: Value, Path: d.Path, Format: d.Format, Key: key},
		Origin: Origin{Part: part, Label: Dotted(key)},
		Value:  edit.Encode(value),
	}
}

// Element claims one element of the array at a key.
func (d Document) Element(part Part, label string, key edit.Key, shape Shape, value any) Claim {
	c := d.Value(part, key, value)
	c.Kind = Element
	c.Shape = &shape
	c.Label = label
	c.ID = shape.Members(c.Value)[0].ID
	return c
}

// Read parses the file as it is now. A missing file is an empty one.
func (d Document) Read() (edit.Document, error) {
	text, err := fsutil.ReadFile(d.Path)
	if err != nil {
		return nil, err
	}
	document, err := edit.Parse(d.Format, text)
	if err != nil {
		return nil, fault.From(err).In(d.Path)
	}
	return document, nil
}

// Dotted spells a key for people.
func Dotted(key edit.Key) string { return strings.Join(key, ".") }
