package credential

import (
	"slices"
	"strings"
)

// This file has the rules by which the places accept a literal value as a secret.

var (
	// webhookSigns mark a URL whose path is all that a caller needs.
	webhookSigns = []string{
		"hooks.", "/hooks/", "/hook/", "webhook", "hc-ping.", "/ping/", "/push/", "/trigger/",
		"/token/", "/key/", "/bot", "/mcp/", "ntfy.", "sctapi.",
	}
	// gitPages have a commit's hash where a webhook has its token.
	gitPages = []string{"/commit/", "/blob/", "/tree/"}
	// addressWords end names that often hold an address or a method, such as --redis-url and --with-auth.
	addressWords = []string{"url", "uri", "string", "dsn", "auth"}
	integerTypes = []string{"int8", "int32", "int64"}
)

// isPassword accepts any value, however weak, but for a document's examples.
func isPassword(found candidate) bool {
	return found.in != document || !isMadeUp(found.value)
}

// isUsersPassword judges the password of user:password. A script's user called "test" makes it an example too.
func isUsersPassword(found candidate) bool {
	if found.in == source && slices.Contains(madeUpUsers, strings.ToLower(found.name)) {
		return !isMadeUp(found.value)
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
	const shortest = 6
	if found.in == setting {
		return true
	}
	if found.in.hasExamples() && isExampleToken(found.value) {
		return false
	}
	isWord := len(found.value) >= shortest && consistsOf(found.value[1:], isDotted)
	return hasDigit(found.value) && (isWord || isGenerated(found))
}

// isGenerated accepts only what a program could have made.
func isGenerated(found candidate) bool {
	const shortest = 16
	return len(found.value) >= shortest && looksRandom(found.value) && !isPlaceholder(found.value)
}

// isWebhook accepts the last part of a URL that needs no other credential.
func isWebhook(found candidate) bool {
	before := strings.ToLower(found.name) + "/"
	return containsAny(before, webhookSigns...) && !containsAny(before, gitPages...) && isGenerated(found)
}

func isPasswordName(name string) bool {
	lower := strings.ToLower(name)
	if lower == "sshpass" || lower == "rediscli_auth" || name == "PASS" {
		return true
	}
	return SecretName(name) && containsAny(lower, "pass", "pw") && !strings.Contains(lower, "bypass")
}

// isNamedSecret judges a value by what its name says that it is.
func isNamedSecret(found candidate) bool {
	if isPasswordName(found.name) {
		return isPassword(found)
	}
	if !SecretName(found.name) {
		return false
	}
	words := nameWords(found.name)
	if slices.Contains(addressWords, words[len(words)-1]) {
		return isGenerated(found) && !strings.ContainsAny(found.value, ":.")
	}
	return isToken(found)
}

// isHeader judges Name: value in a request.
func isHeader(found candidate) bool {
	switch strings.ToLower(found.name) {
	case "authorization", "cookie":
		isScheme := strings.EqualFold(found.value, "token") || strings.EqualFold(found.value, "bot")
		return !isScheme && !strings.Contains(found.value, "$") && isToken(found)
	}
	return isNamedSecret(found)
}

// isOption judges --name value.
func isOption(found candidate) bool {
	if found.in.hasExamples() && isExample(found.value) {
		return false
	}
	mayBeProse := !found.quoted && consistsOf(found.value, isLetter)
	if found.in == document && mayBeProse {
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

// isVariable judges name=value, as a shell, a query or a keyword argument has it.
func isVariable(found candidate) bool {
	if found.in != setting && found.name != strings.ToUpper(found.name) {
		return isPair(found)
	}
	if found.in == document && isExampleContainer(found) {
		return false
	}
	isCall := !found.quoted && strings.ContainsAny(found.value[1:], "([")
	return !isCall && isNamedSecret(found)
}

// isField judges name: value and name = value, unless the value starts a sentence.
func isField(found candidate) bool {
	wordFollows := len(found.after) > 1 && found.after[0] == ' ' && isLetter(found.after[1])
	if !found.quoted && wordFollows {
		return false
	}
	return isPair(found)
}

// isPair judges a name and a value in code or data.
func isPair(found candidate) bool {
	switch {
	case !found.quoted && mayBeCode(found.value):
		return false
	case found.in != setting && strings.Contains(found.value, " "):
		return false
	case found.in.hasExamples() && isExample(found.value):
		return false
	case found.in == document && isExampleField(found):
		return false
	}
	return isNamedSecret(found)
}

// mayBeCode reports whether a value without quotes could be a name, a type or an expression.
func mayBeCode(value string) bool {
	isExpression := strings.ContainsAny(value, "([.,)")
	return isExpression || !hasDigit(value) || containsAny(strings.ToLower(value), integerTypes...)
}
