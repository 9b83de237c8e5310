package edit

import (
	"encoding/json"
	"slices"
	"strings"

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
	compact, err := compactJSON(value)
	if err != nil {
		return tomlValue{}, err
	}
	parsed, err := hujson.Parse(compact)
	if err != nil {
		return tomlValue{}, err
	}
	spelled := spellTOML(&parsed)
	decoded, err := tomlFromText(spelled.inline)
	spelled.meaning = decoded.meaning
	return spelled, err
}

// tomlFromText takes a value as it is written after an equals sign.
func tomlFromText(inline string) (tomlValue, error) {
	decoded, err := decodeTOML([]byte("v = " + inline))
	if err != nil || len(decoded) != 1 {
		return tomlValue{}, fault.New("TOML cannot hold the value").
			Try("TOML has no null, no repeated key and no integer beyond 64 bits.")
	}
	return tomlValue{inline: inline, meaning: decoded["v"]}, nil
}

// spellTOML keeps the order of an object's keys, and the digits of each number.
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
