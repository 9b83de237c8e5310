package edit

import (
	"encoding/json"
	"fmt"
	"maps"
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
	spelled := spellTOML(compact.parsed)
	decoded, err := tomlFromText(spelled.inline)
	spelled.meaning = decoded.meaning
	return spelled, err
}

func tomlFromText(inline string) (tomlValue, error) {
	decoded, err := decodeTOML("v = " + inline)
	if err != nil || len(decoded) != 1 {
		return tomlValue{}, fault.New("TOML cannot hold the value").Try("TOML has no null, no repeated key and no integer beyond 64 bits.")
	}
	return tomlValue{inline: inline, meaning: decoded["v"]}, nil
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
func jsonFromTOML(meaning any) json.RawMessage { return Encode(plainCopy(meaning)) }

// plainCopy copies a decoded value, with strings for what JSON cannot hold.
func plainCopy(meaning any) any {
	switch value := meaning.(type) {
	case map[string]any:
		copied := maps.Clone(value)
		for name, member := range value {
			copied[name] = plainCopy(member)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = plainCopy(element)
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
	case map[string]any:
		b, ok := b.(map[string]any)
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
