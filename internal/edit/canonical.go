package edit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// Encode returns v as compact JSON, without HTML escapes. It panics on a type that JSON cannot hold.
func Encode(v any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(fmt.Sprintf("edit.Encode: %v", err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Canonical returns one spelling for all JSON texts that mean the same: compact, with sorted keys,
// the fewest escapes, and exact numbers in one form. Text that is not JSON comes back as it is.
func Canonical(value json.RawMessage) []byte {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	var decoded any
	if !json.Valid(value) || decoder.Decode(&decoded) != nil {
		return value
	}
	return appendCanonical(nil, decoded)
}

func appendCanonical(out []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		out = append(out, '{')
		for i, name := range slices.Sorted(maps.Keys(value)) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(out, name)
			out = append(out, ':')
			out = appendCanonical(out, value[name])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, element := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(out, element)
		}
		return append(out, ']')
	case string:
		return append(out, hujson.String(value)...)
	case json.Number:
		return append(out, canonicalNumber(string(value))...)
	case bool:
		return strconv.AppendBool(out, value)
	}
	return append(out, "null"...)
}

// canonicalNumber works on the digits, so that nothing is rounded and a huge exponent costs nothing.
func canonicalNumber(number string) string {
	const mostZeros = 40
	unsigned := strings.TrimPrefix(number, "-")
	sign := number[:len(number)-len(unsigned)]
	mantissa, power, hasPower := strings.Cut(strings.ToLower(unsigned), "e")
	written, err := strconv.ParseInt(power, 10, 32)
	if hasPower && err != nil {
		return number
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	exponent := int(written) - len(fraction) + len(padded) - len(digits)
	point := len(digits) + exponent
	switch {
	case digits == "":
		return "0"
	case exponent > mostZeros || point < -mostZeros:
		return sign + digits + "e" + strconv.Itoa(exponent)
	case exponent >= 0:
		return sign + digits + strings.Repeat("0", exponent)
	case point > 0:
		return sign + digits[:point] + "." + digits[point:]
	}
	return sign + "0." + strings.Repeat("0", -point) + digits
}
