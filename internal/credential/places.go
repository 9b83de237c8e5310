package credential

import (
	"regexp"
	"strings"
	"sync"
)

// place is a spot in a line where a secret is given. Its pattern ends in a group for the value.
type place struct {
	kind    string
	hints   []string // the line holds one of these, in lower case; it spares most lines the pattern
	pattern *regexp.Regexp
	accepts func(found candidate) bool
}

// candidate is the value at a place.
type candidate struct {
	name         string // the pattern's first group, if it has two
	value        string
	line         string
	after        string // the rest of the line
	quoted       bool
	singleQuoted bool // alone, or as the end of a longer word
	standsAlone  bool // it follows a space, without quotes
	in           genre
}

var places = sync.OnceValue(func() []place {
	const (
		value     = `("[^"\n]*"|'[^'\n]*'|[^\s"'` + "`" + `;&|]+)`
		arguments = `\b(?:[^|;&\n]|\\\r?\n)*?[\s"',]`
		gap       = `["',\s]*\s`
		names     = "pass|pw|secret|token|key|auth|cred|_pat|-pat|bearer"
		clients   = "curl|http |https |xh "
		user      = `(?:-[a-zA-Z]*[uU]|--user|--proxy-user|-a|--auth)[=\s"',]*`
	)
	at := func(kind, hints, pattern string, accepts func(candidate) bool) place {
		return place{kind, strings.Split(hints, "|"), regexp.MustCompile(pattern), accepts}
	}
	option := func(programs, option string) place {
		pattern := `\b(?:` + programs + `)` + arguments + option
		return at("password in a command", programs, pattern, isUsersPassword)
	}
	return []place{
		option(clients, user+`([^\s:"'/]+):`+value),
		// Inside quotes, a password may hold what would else end the command.
		option(clients, user+`'([^\s:"'/]+):([^\s"']+)'`),
		option(clients, user+`"([^\s:"'/]+):([^\s"']+)"`),
		at("password in a command", "mysql|mariadb|7z|unrar",
			`\b(?:mysql\w*|mariadb|7z|unrar)`+arguments+`-p`+value, isAttachedPassword),
		option("sshpass", `-p\s*`+value),
		option("mongo|mongosh|mongodump|mongorestore|docker login|podman login|az login|oc login", `-p`+gap+value),
		option("redis-cli|valkey-cli", `(?:-a|--pass)`+gap+value),
		option("sqlcmd|bcp|zip|unzip|ipmitool", `-P`+gap+value),
		option("ldapsearch|ldapmodify|ldapadd", `-w`+gap+value),
		option("smbclient|lftp", `-[Uu]\s*["']?\w+[%,]`+value),
		option("openssl", `pass:`+value),
		at("password in a command", "sudo|-stdin",
			`\becho `+value+` *\|[^|;]*(?:sudo -S|--password-stdin)`, isPassword),
		at("password", "identified by|with password", `(?i)(?:identified by|with password) ('[^'\n]*')`, isPassword),
		at("password", "login ", `^\s*machine \S+ login \S+ password (\S+)`, isPassword),
		at("password", "auth", `(?:auth ?= ?|BasicAuth)\(["'][^"']+["'], ?("[^"]*"|'[^']*')\)`, isPassword),
		at("password in a URL", "://", `://([^\s"'/:@]*):([^\s"'/]+)@[\w\[]`, isUsersPassword),
		at("secret in an option", names, `(?:^|[\s"'\[])--?([a-zA-Z][\w-]+)(?:=|["'], ?| +)`+value, isOption),
		at("secret in a header", "authorization",
			`(?i)authorization["']?: ?["']?(?:bearer|basic|token|bot) `+value, isToken),
		at("secret in a header", names+"|cookie", `(?:-H|--header)[\s"',\\]+([\w-]+): ?`+value, isHeader),
		at("secret given by value", names, `\b([A-Za-z_]\w*)=`+value, isVariable),
		at("secret given by value", names, `\$\{(\w+):?[-=]([^}\s]+)\}`, isVariable),
		at("secret given by value", names, `([A-Za-z_][\w-]*)["'\]]*(?: ?: | :?= |:)[ \t]*`+value, isField),
		at("token in a URL", "://", `://[^\s"']*?[?&](key|sig|code)=([\w%.~+/=-]+)`, isGenerated),
		at("token in a URL", "://", `[?&](\w+)=([\w%.~+/=-]+)`, isNamedSecret),
		at("bot token", ":", `(?:/bot|\b)\d{6,}:([\w-]{30,})`, isGenerated),
		at("bot token", "/bot", `://[^\s"']*/bot\d+:([\w-]+)`, isToken),
		at("token in a URL", "://", `://([^\s"'?]*)/([\w-]{20,})`, isWebhook),
		at("token in a URL", "ntfy.sh/|hc-ping.com/", `\b(ntfy\.sh|hc-ping\.com)/([\w-]{20,})`, isWebhook),
	}
})

// literalsIn returns the secrets at the places of one line.
func literalsIn(line string, in genre) (matches []Match) {
	if in == source && isComment(line) {
		in = document
	}
	lower := strings.ToLower(line)
	for _, place := range places() {
		if !containsAny(lower, place.hints...) {
			continue
		}
		for _, groups := range place.pattern.FindAllStringSubmatchIndex(line, -1) {
			found, start := candidateAt(line, groups, in)
			if isLiteral(found) && place.accepts(found) && !isLocalDefault(found) {
				matches = append(matches, Match{Kind: place.kind, Start: start, End: start + len(found.value)})
			}
		}
	}
	return matches
}

// candidateAt reads the groups of a place's pattern, and returns where the value starts inside its quotes.
func candidateAt(line string, groups []int, in genre) (found candidate, start int) {
	start = groups[len(groups)-2]
	end := groups[len(groups)-1]
	quoted := end-start > 1 && (line[start] == '"' || line[start] == '\'')
	if quoted {
		start++
		end--
	}
	wordSoFar := line[strings.LastIndexByte(line[:start], ' ')+1 : start]
	found = candidate{
		value:        line[start:end],
		line:         line,
		after:        line[end:],
		quoted:       quoted,
		singleQuoted: strings.Contains(wordSoFar, "'") && strings.HasPrefix(line[end:], "'"),
		standsAlone:  strings.HasSuffix(line[:start], " "),
		in:           in,
	}
	hasName := len(groups) > 4
	if hasName {
		found.name = line[groups[2]:groups[3]]
	}
	return found, start
}

func isComment(line string) bool { return hasAnyPrefix(strings.TrimSpace(line), "#", "//", "* ") }
