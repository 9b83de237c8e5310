package credential

import (
	"math"
	"strings"
)

// assignment matches a random value that is given to a secret's name, in the syntax of most languages.
func assignment(text string, start, end int) (Match, bool) {
	const shortest, longest, longestName = 12, 512, 80
	name := text[start:end]
	from, ok := end+1, end < len(text) && text[end] == ' '
	isHeader := name == "Bearer"
	if !isHeader {
		from, ok = valueOffset(text, end)
	}
	if !ok || len(name) > longestName {
		return Match{}, false
	}
	rest := text[from:min(len(text), from+longest)]
	quoted := strings.IndexByte("\"'`", text[from-1]) >= 0
	value := rest[:span(rest, func(c byte) bool { return isWordByte(c) || isBase64(c) })]
	if quoted {
		value = rest[:span(rest, func(c byte) bool { return c > ' ' && c < 0x7f && c != text[from-1] && c != '\\' })]
	}
	if len(value) < shortest || !isHeader && !SecretName(name) {
		return Match{}, false
	}
	if after := rest[len(value):]; after != "" && (quoted && after[0] == ' ' || !quoted && strings.IndexByte("(.[<:", after[0]) >= 0 && !strings.HasPrefix(after, "</")) {
		return Match{}, false // prose, or an expression
	}
	match := Match{Kind: "high-entropy secret", Start: from, End: from + len(value)}
	if vendor, ok := vendorToken(text, from, from+span(value, isWordByte)); ok {
		return vendor, true
	}
	isReference := strings.Contains(value, "://") || strings.HasPrefix(value, "eyJ") || strings.HasPrefix(value, "pk_") || strings.HasPrefix(value, "./")
	return match, !isReference && strings.ContainsAny(value, "0123456789") && looksRandom(value) && !isPlaceholder(value) && !isTemplate(value) && !isPlaceholder(name)
}

// valueOffset steps over what lies between a name and its value: quotes, a type, and =, :, := or =>.
func valueOffset(text string, i int) (int, bool) {
	const longestGap = 32
	gap := text[i:min(len(text), i+longestGap)]
	n := span(gap, func(c byte) bool { return c == ' ' || c == '"' || c == '\'' || c == ']' || c == '\t' })
	// A fallback for a variable, an XML element, and Go's typed declaration.
	for _, form := range [...]string{`", "`, `', '`, ` || "`, ` || '`, ` ?? "`, ` ?? '`, `") or "`, ":-", ">", ` string = "`} {
		if len(gap) > 0 && gap[0] == form[0] && strings.HasPrefix(gap, form) && (form[1:] != `, `+form[:1] || isLookup(text[:i])) {
			return i + len(form), true
		}
	}
	if n == len(gap) || gap[n] != '=' && gap[n] != ':' || strings.HasPrefix(gap[n:], "==") {
		return 0, false
	}
	for _, typed := range [...]string{": string =", ": str =", ": String =", ": &str ="} {
		if strings.HasPrefix(gap[n:], typed) {
			n += len(typed) - 1
			break
		}
	}
	n += span(gap[n:], func(c byte) bool { return c == '=' || c == ':' || c == '>' || c == ' ' || c == '\t' })
	if n < len(gap) && strings.IndexByte("\"'`", gap[n]) >= 0 {
		n++
	}
	return i + n, true
}

// isLookup reports whether text ends in the first argument of a call such as getenv("NAME.
func isLookup(text string) bool {
	call := strings.TrimRightFunc(text, func(c rune) bool { return c < 0x80 && isWordByte(byte(c)) })
	return len(call) > 2 && call[len(call)-2] == '('
}

// looksRandom tells generated strings from names: they use many characters, and seldom stay in one class for a word's length.
func looksRandom(value string) bool {
	changes, wordy, run := 0, 0, 0
	for i := range len(value) {
		c := value[i]
		if i > 0 && isAlnum(c) && isAlnum(value[i-1]) && (isDigit(c) != isDigit(value[i-1]) || isUpper(c) && isLower(value[i-1])) {
			changes++
		}
		if run++; !isLower(c) {
			run = 0
		}
		if run >= 3 && strings.ContainsAny(value[i-2:i+1], "ghijklmnopqrstuvwxyz") && strings.ContainsAny(value[i-2:i+1], "aeiou") {
			wordy++
		}
	}
	return changes >= 3 && changes*8 >= len(value) && wordy*4 < len(value) && entropy(value) >= 2.9
}

// entropy is the Shannon entropy of text, in bits per byte.
func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

func isPlaceholder(value string) bool {
	return containsAny(strings.ToLower(value), "example|sample|placeholder|changeme|change_me|change-me|replace|redacted|dummy|fake|fixture|mock|your_|your-|yourp|"+
		"_here|-here|insert|notreal|xxxxx|*****|.....|00000000|aaaaaaaa|1234567|abcdefg|abc123|a1b2c3|deadbeef")
}

func isTemplate(value string) bool {
	return strings.IndexByte("$%<{[*/~", value[0]) >= 0 && !looksLikeBase64(value) || containsAny(value, "${|{{|#{|$(|%(|\x00")
}

func looksLikeBase64(value string) bool {
	return span(value, isBase64) == len(value) && strings.Count(value, "/") < 3
}
