package content

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/internal/edit"
	"playbook/internal/fault"
)

// FieldsByKey has the fields of a settings struct by their key in TOML.
type FieldsByKey map[string]reflect.StructField

// Fields lists a settings struct's fields.
func Fields(table reflect.Type) FieldsByKey {
	fields := FieldsByKey{}
	for _, field := range reflect.VisibleFields(table) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field
		}
	}
	return fields
}

// Fields lists the top-level keys of playbook.toml, the harnesses' own tables among them.
func (v Vocabulary) Fields() FieldsByKey {
	fields := Fields(reflect.TypeFor[Settings]())
	for name, table := range v.Tables {
		fields[name] = reflect.StructField{Type: reflect.TypeOf(table)}
	}
	return fields
}

// checkTable holds a table of a layer against the settings' types, so that a slip is named where it is.
// It returns the first one, with its key.
func (l layer) checkTable(key edit.Key, table map[string]any, fields FieldsByKey) (edit.Key, error) {
	for _, name := range Names(table) {
		at := append(slices.Clone(key), name)
		field, known := fields[name]
		if !known {
			nearest := fault.Nearest(name, Names(fields))
			return at, l.blame(fault.New("unknown key %s", strings.Join(at, ".")).Try("Did you mean %s?", nearest), at)
		}
		if faulty, err := l.checkValue(at, table[name], field.Type); err != nil {
			return faulty, err
		}
	}
	return nil, nil
}

func (l layer) checkValue(key edit.Key, value any, want reflect.Type) (edit.Key, error) {
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	if expected, fits := fitsType(value, want); !fits {
		failure := fault.New("%s has the wrong kind of value", strings.Join(key, ".")).Try("It takes %s.", expected)
		return key, l.blame(failure, key)
	}
	table, _ := value.(map[string]any)
	switch want.Kind() {
	case reflect.Struct:
		return l.checkTable(key, table, Fields(want))
	case reflect.Map:
		for _, name := range Names(table) {
			if faulty, err := l.checkValue(append(slices.Clone(key), name), table[name], want.Elem()); err != nil {
				return faulty, err
			}
		}
	case reflect.Slice:
		for _, item := range value.([]any) {
			if faulty, err := l.checkValue(key, item, want.Elem()); err != nil {
				return faulty, err
			}
		}
	}
	return nil, nil
}

// fitsType reports whether a value of TOML fits a field's type, and words what would.
func fitsType(value any, want reflect.Type) (expected string, fits bool) {
	text, isText := value.(string)
	if want == reflect.TypeFor[hooks.Duration]() {
		duration, _ := time.ParseDuration(text)
		return `a length of time in quotes, such as "90s" or "5m"`, duration >= time.Millisecond
	}
	switch want.Kind() {
	case reflect.Struct, reflect.Map:
		_, isTable := value.(map[string]any)
		return "a table", isTable
	case reflect.Slice:
		_, isList := value.([]any)
		return "a list in square brackets", isList
	case reflect.Bool:
		_, isBool := value.(bool)
		return "true or false", isBool
	case reflect.String:
		if strings.Contains(text, "\x00") {
			return "text without a NUL character", false
		}
		return "text in quotes", isText
	}
	number, isNumber := value.(int64)
	return "a whole number", isNumber && number >= 0
}
