package edit

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"playbook/internal/fault"
)

// tomlValue is a value that is ready to be written.
type tomlValue struct {
	inline  string
	isTable bool
	pairs   []tomlPair // of a table, for writing under a header
	meaning any
}

type tomlPair struct{ name, inline string }

func tomlFromJSON(value json.RawMessage) (tomlValue, error) {
	compact, err := layout{}.render(value)
	if err != nil {
		return tomlValue{}, err
	}
	parsed, err := hujson.Parse([]byte(compact.text))
	if err != nil {
		return tomlValue{}, err
	}
	spelled := spellTOML(&parsed)
	decoded, err := tomlFromText(spelled.inline)
	spelled.meaning = decoded.meaning
	return spelled, err
}

func tomlFromText(inline string) (tomlValue, error) {
	decoded, err := decodeTOML([]byte("v = " + inline))
	if err != nil || len(decoded.entries) != 1 {
		return tomlValue{}, fault.New("TOML cannot hold the value").Try("TOML has no null, no repeated key and no integer beyond 64 bits.")
	}
	return tomlValue{inline: inline, meaning: decoded.get("v")}, nil
}

func spellTOML(value *hujson.Value) tomlValue {
	var parts []string
	switch value := value.Value.(type) {
	case *hujson.Object:
		spelled := tomlValue{isTable: true, inline: "{}"}
		for _, member := range value.Members {
			pair := tomlPair{member.Name.Value.(hujson.Literal).String(), spellTOML(&member.Value).inline}
			spelled.pairs = append(spelled.pairs, pair)
			parts = append(parts, dottedKey(Key{pair.name})+" = "+pair.inline)
		}
		if len(parts) > 0 {
			spelled.inline = "{ " + strings.Join(parts, ", ") + " }"
		}
		return spelled
	case *hujson.Array:
		for _, element := range value.Elements {
			parts = append(parts, spellTOML(&element).inline)
		}
		return tomlValue{inline: "[" + strings.Join(parts, ", ") + "]"}
	}
	literal := value.Value.(hujson.Literal)
	if literal.Kind() == '"' {
		return tomlValue{inline: quoteTOML(literal.String())}
	}
	return tomlValue{inline: string(literal)}
}

func quoteTOML(text string) string {
	return strings.ReplaceAll(string(hujson.String(text)), "\x7f", `\u007f`)
}

// dottedKey spells a key as TOML does. Messages use it for JSON too.
func dottedKey(key Key) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	steps := slices.Clone(key)
	for i, step := range steps {
		if step == "" || strings.Trim(step, bare) != "" {
			steps[i] = quoteTOML(step)
		}
	}
	return strings.Join(steps, ".")
}

// jsonFromTOML spells a decoded value as JSON. Dates, inf and nan become strings.
func jsonFromTOML(meaning any) json.RawMessage { return Encode(asMaps(plainCopy(meaning))) }

// asMaps copies a decoded value into the types that the libraries' encoders take.
func asMaps(meaning any) any {
	switch value := meaning.(type) {
	case *scope:
		copied := make(map[string]any, len(value.entries))
		for _, member := range value.entries {
			copied[member.name] = asMaps(member.value)
		}
		return copied
	case []any:
		return copyArray(value, asMaps)
	}
	return meaning
}

func copyArray(array []any, convert func(any) any) []any {
	copied := make([]any, len(array))
	for i, element := range array {
		copied[i] = convert(element)
	}
	return copied
}

// plainCopy copies a decoded value, with strings for what JSON cannot hold.
func plainCopy(meaning any) any {
	switch value := meaning.(type) {
	case *scope:
		copied := &scope{}
		for _, member := range value.entries {
			copied.add(member.name, plainCopy(member.value))
		}
		return copied
	case []any:
		return copyArray(value, plainCopy)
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
	case *scope:
		b, ok := b.(*scope)
		return ok && len(a.entries) == len(b.entries) &&
			!slices.ContainsFunc(a.entries, func(member entry[any]) bool { return !sameTOML(member.value, b.get(member.name)) })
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
