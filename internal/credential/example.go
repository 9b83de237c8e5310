package credential

import (
	"encoding/base64"
	"slices"
	"strings"

	"playbook/internal/lazy"
)

// This file recognises literal values that are no secret: those that documentation makes up, and a local default.

// stockWords are what made-up values are put together from.
const stockWords = "password|p@ssword|passw0rd|p@ssw0rd|passwd|pass|pwd|secret|token|key|api|access|auth|" +
	"my|the|a|some|new|old|test|testing|dev|local|demo|user|name|admin|root|db|app|client|super|very|secure|strong|" +
	"wrong|valid|invalid|value|postgres|mysql|redis|guest|foo|bar|abc|def|xyz|sk|live|prod|me"

var (
	stockPhrase = lazy.Pattern(`^(?:` + stockWords + `|[\W\d_])+$`)
	secretNouns = []string{"password", "pass", "secret", "value", "key", "token"}
	madeUpUsers = []string{"user", "username", "myuser", "dev", "test"}

	// defaultPasswords are what servers and their container images come with.
	defaultPasswords = []string{
		"postgres", "mysql", "redis", "mongo", "root", "admin", "guest", "password", "pass", "secret", "test", "dev",
		"mysecretpassword", "minioadmin", "neo4j",
	}
	loopbackHost    = lazy.Pattern(`(?:^|[^\w.-])` + loopback)
	loopbackAfterAt = lazy.Pattern(`^@` + loopback)
	addressWithUser = lazy.Pattern(`^[\w+]+://([^\s/:@]*):([^\s/@]+)(@[^\s?]+)$`)
)

const loopback = `(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])(?:$|[^\w.@-])`

// IsLocalDefault reports whether an address leads to this machine with a default password,
// as postgres://postgres:postgres@localhost/dev does.
func IsLocalDefault(address string) bool {
	parts := addressWithUser().FindStringSubmatch(address)
	return parts != nil && isLocalDefault(candidate{name: parts[1], value: parts[2], after: parts[3]})
}

func isLocalDefault(found candidate) bool {
	if found.value != found.name && !slices.Contains(defaultPasswords, found.value) {
		return false
	}
	isInAddress := strings.HasPrefix(found.after, "@")
	if isInAddress {
		return loopbackAfterAt().MatchString(found.after)
	}
	return loopbackHost().MatchString(found.line)
}

// isExample reports whether a value is one that documentation makes up, such as mypassword or API_TOKEN.
func isExample(value string) bool {
	lower := strings.ToLower(value)
	switch {
	case isConstantName(value), strings.HasSuffix(value, "..."), strings.Contains(value, sampleSubject):
		return true
	case isStockPhrase(lower), isDescription(lower):
		return true
	}
	return isEncodedStockPhrase(value)
}

// isMadeUp adds to isExample the values that are filled out with something like 1234567.
func isMadeUp(value string) bool {
	return isExample(value) || containsAny(strings.ToLower(value), fillers...)
}

func isStockPhrase(text string) bool { return stockPhrase().MatchString(text) }

// isEncodedStockPhrase tells user:password in base64 from the random bytes that any other value decodes to.
func isEncodedStockPhrase(value string) bool {
	decoded, err := base64.StdEncoding.DecodeString(value)
	if err != nil {
		return false
	}
	text := string(decoded)
	return consistsOf(text, func(c byte) bool { return isDotted(c) || c == ':' }) && isStockPhrase(text)
}

// isDescription reports whether a value is a few words about a secret, such as hashed_password.
func isDescription(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_ ", r) })
	if len(words) > 1 && words[0] == "generate" {
		return true
	}
	isMixed := func(word string) bool { return !consistsOf(word, isLetter) && !consistsOf(word, isDigit) }
	return !slices.ContainsFunc(words, isMixed) && anyAmong(words, secretNouns)
}

// isExampleToken also takes a value that says what it is, such as gateway-token-1 or pk_test_1.
func isExampleToken(value string) bool {
	describesItself := slices.ContainsFunc(nameWords(value), func(word string) bool {
		return word == "test" || SecretName("api_"+word)
	})
	return describesItself || isMadeUp(value)
}

// isExampleField allows for the made-up requests and responses that fill the documentation of an API.
func isExampleField(found candidate) bool {
	if !isPasswordName(found.name) {
		return !isGenerated(found)
	}
	isDemo := containsAny(found.name, "demo", "sample")
	return isDemo || !hasDigit(found.value) || strings.HasSuffix(found.value, "123")
}

// isExampleContainer reports whether a variable sets up a throwaway database in a container.
func isExampleContainer(found candidate) bool {
	return containsAny(found.name, "POSTGRES_", "_ROOT_") && !hasDigit(found.value)
}
