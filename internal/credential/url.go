package credential

import (
	"slices"
	"strings"
)

// stockPasswords are in lower case, and without the digits and marks that people put around them.
var stockPasswords = []string{
	"", "pass", "passwd", "password", "passw0rd", "p@ssw0rd", "p@ssword", "mypass", "mypassword",
	"secret", "mysecret", "mysecretpassword", "supersecret", "postgres", "admin", "hunter",
	"token", "x-oauth-basic", "api_key", "apikey", "access_token",
}

// urlSecret matches the password in a URL, or the path of a webhook. from is the offset after "://".
func urlSecret(text string, from int) (Match, bool) {
	const longest = 512
	url := text[from:min(len(text), from+longest)]
	url = url[:span(url, func(c byte) bool { return c > ' ' && !isOneOf(c, quotes) })]
	for _, webhook := range []string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		if path, ok := strings.CutPrefix(url, webhook); ok {
			token := path[strings.LastIndexByte(path, '/')+1:]
			isSecret := len(token) >= 20 && looksRandom(token) && !isPlaceholder(token)
			return Match{Kind: "webhook URL", Start: from + len(webhook), End: from + len(url)}, isSecret
		}
	}
	authority, _, _ := strings.Cut(url, "/")
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return Match{}, false
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	if len(password) < 6 || password == user || isStockPassword(password) {
		return Match{}, false
	}
	host, _, _ := strings.Cut(authority[at+1:], ":")
	isLocal := !strings.Contains(host, ".") || host == "127.0.0.1" || strings.Contains(host, "example")
	isStrong := len(password) >= 12 && looksRandom(password)
	return Match{Kind: "password in a URL", Start: from + len(user) + 1, End: from + at}, !isLocal || isStrong
}

// isStockPassword reports whether a password only stands in for a real one.
func isStockPassword(password string) bool {
	if isPlaceholder(password) || isTemplate(password) || isConstantName(password) {
		return true
	}
	return slices.Contains(stockPasswords, strings.Trim(strings.ToLower(password), "0123456789_-!"))
}
