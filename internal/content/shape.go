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

// Fields lists a settings struct's fields by their key in TOML.
func Fields(table reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(table) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field
		}
	}
	return fields
}

// checkShape holds a layer against the settings' types, so that a slip is named where it is.
// It returns the first one, with its key.
func (l layer) checkShape(vocabulary Vocabulary) (edit.Key, error) {
	return l.checkTable(nil, l.values, vocabulary.Fields())
}

// Fields lists the top-level keys of playbook.toml, the harnesses' own tables among them.
func (v Vocabulary) Fields() map[string]reflect.StructField {
	fields := Fields(reflect.TypeFor[Settings]())
	for name, table := range v.Tables {
		fields[name] = reflect.StructField{Type: reflect.TypeOf(table)}
	}
	return fields
}

func (l layer) checkTable(key edit.Key, table map[string]any, fields map[string]reflect.StructField) (edit.Key, error) {
	for _, name := range Names(table) {
		at := append(slices.Clone(key), name)
		field, known := fields[name]
		if !known {
			return at, l.blame(fault.New("unknown key %s", strings.Join(at, ".")).Try("Did you mean %s?", fault.Nearest(name, Names(fields))), at)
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
	if expected := mismatch(value, want); expected != "" {
		return key, l.blame(fault.New("%s has the wrong kind of value", strings.Join(key, ".")).Try("It takes %s.", expected), key)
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

// mismatch says what a value should have been, or returns "".
func mismatch(value any, want reflect.Type) string {
	var fits bool
	var expected string
	switch kind := want.Kind(); {
	case want == reflect.TypeFor[hooks.Duration]():
		text, _ := value.(string)
		duration, _ := time.ParseDuration(text)
		fits, expected = duration >= time.Millisecond, `a length of time in quotes, such as "90s" or "5m"`
	case kind == reflect.Struct || kind == reflect.Map:
		_, fits = value.(map[string]any)
		expected = "a table"
	case kind == reflect.Slice:
		_, fits = value.([]any)
		expected = "a list in square brackets"
	case kind == reflect.Bool:
		_, fits = value.(bool)
		expected = "true or false"
	case kind == reflect.String:
		text, isText := value.(string)
		if fits, expected = isText && !strings.Contains(text, "\x00"), "text in quotes"; isText {
			expected = "text without a NUL character"
		}
	default:
		number, isNumber := value.(int64)
		fits, expected = isNumber && number >= 0, "a whole number"
	}
	if fits {
		return ""
	}
	return expected
}
