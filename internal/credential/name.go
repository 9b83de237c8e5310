package credential

import (
	"slices"
	"strings"
)

// A name is judged by its last word. The words before that one are its qualifiers.
var (
	// variantWords can follow the last word without changing what it names, as in API_KEY_PROD.
	variantWords = []string{
		"value", "b64", "base64", "base", "json", "raw", "hex", "pem", "old", "new", "v", "current", "previous",
		"prod", "production", "dev", "staging", "live", "test", "local", "ci", "qa", "stage", "sandbox",
		"ro", "rw", "readonly", "backup", "primary", "secondary", "work", "personal",
	}
	// harmlessWords clear a name wherever they are in it.
	harmlessWords = []string{
		"public", "pub", "publishable", "anon", "max", "min", "page", "next", "continuation", "cancel", "cancellation",
		"eos", "bos", "pad",
	}
	// flagWords start the name of a switch or a count, as in USE_TOKEN.
	flagWords = []string{"has", "is", "use", "no", "need", "needs", "require", "skip", "show", "ask", "num"}

	secretKeyQualifiers = []string{
		"api", "secret", "private", "access", "auth", "signing", "encryption", "master", "license", "admin",
		"account", "service", "app",
	}
	harmlessKeyQualifiers = []string{
		"cache", "sort", "primary", "foreign", "partition", "hash", "issue", "project", "jira", "object", "s3", "row",
		"config", "lookup", "idempotency", "hot", "map", "ssh", "gpg", "host", "site", "storage", "meta", "group",
		"lock", "registry",
	}
	harmlessPassQualifiers = []string{
		"first", "second", "last", "next", "test", "tests", "old", "basic", "n", "re", "file", "orig", "cur",
		"current", "saved", "total",
	}
	secretURLQualifiers = []string{
		"database", "db", "postgres", "postgresql", "pg", "mysql", "mongo", "mongodb", "redis", "amqp", "connection",
		"webhook",
	}
	// secretEndings need no qualifier, and may be run together with one, as in PGPASSWORD.
	secretEndings = []string{
		"token", "secret", "password", "passwd", "passphrase", "apikey", "secretkey", "accesskey", "privatekey",
	}
)

// SecretName reports whether a variable or key of this name is likely to hold a secret.
// API_KEY, dbPassword and DATABASE_URL are; key, TOKEN_FILE, MAX_TOKENS and PUBLIC_KEY are not.
func SecretName(name string) bool {
	words := nameWords(name)
	for len(words) > 1 && slices.Contains(variantWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || anyAmong(words, harmlessWords) || slices.Contains(flagWords, words[0]) {
		return false
	}
	last := words[len(words)-1]
	qualifiers := words[:len(words)-1]
	switch last {
	case "key":
		if anyAmong(qualifiers, secretKeyQualifiers) {
			return true
		}
		isConstant := name == strings.ToUpper(name)
		return isConstant && len(qualifiers) > 0 && !anyAmong(qualifiers, harmlessKeyQualifiers)
	case "pass", "pwd", "pw", "pat", "auth":
		return len(qualifiers) > 0 && !anyAmong(qualifiers, harmlessPassQualifiers)
	case "url", "uri", "string":
		return anyAmong(qualifiers, secretURLQualifiers)
	case "dsn", "credential", "creds":
		return true
	case "credentials":
		return !anyAmong(qualifiers, []string{"application", "allow", "with"})
	}
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(last, ending) })
}

// nameWords splits snake, kebab and camel case into lower-case words, dropping digits at their ends.
func nameWords(name string) (words []string) {
	add := func(word string) {
		word = strings.ToLower(word)
		if word != "s3" && word != "b64" && word != "base64" {
			word = strings.TrimRight(word, "0123456789")
		}
		if word != "" {
			words = append(words, word)
		}
	}
	start := 0
	for i := range len(name) {
		if !isAlnum(name[i]) {
			add(name[start:i])
			start = i + 1
		} else if i > 0 && isLower(name[i-1]) && isUpper(name[i]) {
			add(name[start:i])
			start = i
		}
	}
	add(name[start:])
	return words
}
