package edit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// table is a decoded TOML table. Its values are tables, []any or scalars, as toml.Unmarshal gives them.
type table = map[string]any

// tableAt returns the table at key, and makes those on the way that are absent.
func tableAt(root table, key Key) table {
	at := root
	for _, step := range key {
		child, ok := at[step].(table)
		if !ok {
			child = table{}
			at[step] = child
		}
		at = child
	}
	return at
}

// jsonSafe copies a decoded value, with strings for what JSON cannot hold: dates, inf and nan.
func jsonSafe(meaning any) any {
	switch value := meaning.(type) {
	case table:
		copied := make(table, len(value))
		for name, member := range value {
			copied[name] = jsonSafe(member)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = jsonSafe(element)
		}
		return copied
	case time.Time:
		return value.Format(time.RFC3339Nano)
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return strings.ToLower(fmt.Sprint(value))
		}
	}
	return meaning
}

// sameTOML compares decoded values. Unlike reflect.DeepEqual, it finds nan equal to itself.
func sameTOML(a, b any) bool {
	switch a := a.(type) {
	case table:
		b, ok := b.(table)
		return ok && maps.EqualFunc(a, b, sameTOML)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, sameTOML)
	}
	return a == b || fmt.Sprintf("%T %[1]v", a) == fmt.Sprintf("%T %[1]v", b)
}

func tomlKind(meaning any) string {
	switch meaning.(type) {
	case []any:
		return "an array"
	case string:
		return "a string"
	case bool:
		return fmt.Sprint(meaning)
	case int64, float64:
		return "a number"
	}
	return "a date"
}
