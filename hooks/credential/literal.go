package credential

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// isLiteral tells a value from a variable, a path, an option, a pattern, a switch and a blank to fill in.
func isLiteral(value string) bool {
	lower := strings.ToLower(value)
	switch {
	case len(value) < 3 || strings.IndexByte(`$%<{[(*/~.-\@=^?:`, value[0]) >= 0:
		return false
	case containsAny(value, "${|{{|$(|://|...|…|***|\\|[^|.*|env:") || strings.HasSuffix(value, "}"):
		return false
	case oneOf(path.Ext(lower), ".json|.pem|.key|.txt|.env|.yaml|.yml|.toml|.p12|.gpg"):
		return false
	case oneOf(lower, "true|false|yes|off|none|null|nil|undefined|unset|required|optional|auto|string|bearer|basic"):
		return false
	}
	return !containsAny(lower, "example|sample|placeholder|changeme|change_me|change-me|replace|redacted|dummy|fake|"+
		"mock|uuid|your|_here|-here|xxx")
}

var stockWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:p[a@]ssw[o0]rd|passwd|pass|pwd|secret|token|key|api|access|auth|my|the|a|some|new|` +
		`old|test|dev|local|demo|user|name|admin|root|db|app|client|super|very|secure|strong|wrong|` +
		`valid|invalid|value|postgres|mysql|redis|guest|foo|bar|abc|def|xyz|sk|live|prod|[\W\d_])+$`)
})

// isExample reports whether a value is one that documentation makes up, such as mypassword or API_TOKEN.
func isExample(value string) bool {
	isConstant := strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	lower := strings.ToLower(value)
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && isStockPhrase(string(decoded)) {
		return true
	}
	isCutShort := strings.HasSuffix(value, "...")
	return isConstant || isCutShort || strings.Contains(value, sampleSubject) || stockWords().MatchString(lower) ||
		isDescription(lower)
}

// isStockPhrase tells a decoded user:password from the random bytes that any other value decodes to.
func isStockPhrase(text string) bool {
	isText := span(text, func(c byte) bool { return isDotted(c) || c == ':' }) == len(text)
	return isText && stockWords().MatchString(text)
}

// isDescription reports whether a value is a few words about a secret, such as hashed_password.
func isDescription(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return r == '-' || r == '_' || r == ' ' })
	if len(words) > 1 && words[0] == "generate" {
		return true
	}
	isMixed := func(word string) bool { return span(word, isLetter) < len(word) && span(word, isDigit) < len(word) }
	isNoun := func(word string) bool { return oneOf(word, "password|pass|secret|value|key|token") }
	return !slices.ContainsFunc(words, isMixed) && slices.ContainsFunc(words, isNoun)
}

func isPassword(found candidate) bool {
	if found.in == document {
		return !isExample(found.value) && !isPlaceholder(found.value) && !strings.Contains(found.value, "test")
	}
	return true
}

// isUsersPassword judges the password of user:password. A user called "user" or "test" is made up.
func isUsersPassword(found candidate) bool {
	if found.in == source && oneOf(strings.ToLower(found.name), "user|username|myuser|dev|test") {
		found.in = document
	}
	return isPassword(found)
}

// isAttachedPassword judges -pVALUE, which is also how docker publishes a port.
func isAttachedPassword(found candidate) bool {
	isPorts := strings.Contains(found.value, ":") && strings.Trim(found.value, "0123456789:.") == ""
	return !isPorts && isPassword(found)
}

// isToken allows for prose and usage lines in files, since a token is seldom a plain word.
func isToken(found candidate) bool {
	if found.in == setting {
		return true
	}
	found.in = document
	isWord := len(found.value) >= 6 && span(found.value, isDotted) == len(found.value) || isGenerated(found)
	isMadeUp := containsAny(strings.ToLower(found.value), "token|key|secret")
	return isWord && !isMadeUp && hasDigit(found.value) && isPassword(found)
}

// isGenerated accepts only what a program could have made.
func isGenerated(found candidate) bool {
	return len(found.value) >= 16 && looksRandom(found.value) && !isPlaceholder(found.value)
}

// isWebhook accepts the last part of a URL that needs no other credential.
func isWebhook(found candidate) bool {
	const signs = "hooks.|/hooks/|/hook/|webhook|hc-ping.|/ping/|/push/|/trigger/|" +
		"/token/|/key/|/bot|/mcp/|ntfy.|sctapi."
	before := strings.ToLower(found.name) + "/"
	return containsAny(before, signs) && !containsAny(before, "/commit/|/blob/|/tree/") && isGenerated(found)
}

func isPasswordName(name string) bool {
	lower := strings.ToLower(name)
	if oneOf(lower, "sshpass|rediscli_auth") || name == "PASS" {
		return true
	}
	return SecretName(name) && containsAny(lower, "pass|pw") && !strings.Contains(lower, "bypass")
}

func isNamedSecret(found candidate) bool {
	if isPasswordName(found.name) {
		return isPassword(found)
	}
	if !SecretName(found.name) {
		return false
	}
	// These often name an address or a method, such as --redis-url and --with-auth.
	words := nameWords(found.name)
	if oneOf(words[len(words)-1], "url|uri|string|dsn|auth") {
		return isGenerated(found) && !strings.ContainsAny(found.value, ":.")
	}
	return isToken(found)
}

func isHeader(found candidate) bool {
	if oneOf(strings.ToLower(found.name), "authorization|cookie") {
		isScheme := oneOf(strings.ToLower(found.value), "token|bot")
		return !isScheme && !strings.Contains(found.value, "$") && isToken(found)
	}
	return isNamedSecret(found)
}

// isOption judges --name value. In a file, a plain word after an option may be prose.
func isOption(found candidate) bool {
	if found.in != setting && isExample(found.value) {
		return false
	}
	if found.in == document && !found.quoted && span(found.value, isLetter) == len(found.value) {
		return false
	}
	switch found.name {
	case "key", "auth":
		return isGenerated(found)
	case "pass", "pat", "bearer":
		return isToken(found)
	}
	return isNamedSecret(found)
}

func isLetter(c byte) bool { return isLower(c) || isUpper(c) }

// isVariable judges name=value, as a shell, a query or a keyword argument has it.
func isVariable(found candidate) bool {
	if found.in != setting && found.name != strings.ToUpper(found.name) {
		found.inProse = false // Further pairs may follow, as in a connection string.
		return isField(found)
	}
	// These set up a throwaway database in a container.
	if found.in == document && containsAny(found.name, "POSTGRES_|_ROOT_") && !hasDigit(found.value) {
		return false
	}
	isCall := !found.quoted && strings.ContainsAny(found.value, "([")
	return !isCall && isNamedSecret(found)
}

// isField judges name: value and name = value.
func isField(found candidate) bool {
	// Without quotes, the value may be a type, an expression or the start of a sentence.
	isCode := strings.ContainsAny(found.value, "([.,)") || containsAny(strings.ToLower(found.value), "int8|int32|int64")
	if !found.quoted && (found.inProse || isCode || !hasDigit(found.value)) {
		return false
	}
	if found.in == document && isSampleField(found) {
		return false
	}
	if found.in != setting && (strings.Contains(found.value, " ") || isExample(found.value)) {
		return false
	}
	return isNamedSecret(found)
}

// isSampleField allows for the made-up requests and responses that fill the documentation of an API.
func isSampleField(found candidate) bool {
	if !isPasswordName(found.name) {
		return !isGenerated(found)
	}
	return !hasDigit(found.value) || strings.HasSuffix(found.value, "123") || containsAny(found.name, "demo|sample")
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
