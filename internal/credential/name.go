package credential

import (
	"path/filepath"
	"slices"
	"strings"
)

// SecretName reports whether a variable or key of this name is likely to hold a secret.
// API_KEY, dbPassword and DATABASE_URL are; key, TOKEN_FILE, MAX_TOKENS and PUBLIC_KEY are not.
func SecretName(name string) bool {
	words := nameWords(name)
	for len(words) > 1 && oneOf(words[len(words)-1], "value|b64|base64|base|json|raw|prod|production|dev|staging|live|old|new|v|hex|pem|test|local|current|previous|ro|rw|readonly|backup|ci|qa|stage|sandbox|primary|secondary|work|personal") {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || slices.ContainsFunc(words, isHarmlessQualifier) || len(words) > 1 && oneOf(words[0], "has|is|use|no|need|needs|require|skip|show|ask|num") {
		return false
	}
	last, qualifiers := words[len(words)-1], words[:len(words)-1]
	qualified := func(by string) bool {
		return slices.ContainsFunc(qualifiers, func(word string) bool { return oneOf(word, by) })
	}
	switch last {
	case "key":
		isConstant := name == strings.ToUpper(name)
		return qualified("api|secret|private|access|auth|signing|encryption|master|license|admin|account|service|app") ||
			isConstant && len(qualifiers) > 0 && !qualified("cache|sort|primary|foreign|partition|hash|issue|project|jira|object|s3|row|config|lookup|idempotency|hot|map|ssh|gpg|host|site|storage|meta|group|lock|registry")
	case "pass", "pwd", "pw", "pat", "auth":
		return len(qualifiers) > 0 && !qualified("first|second|last|next|test|tests|old|basic|n|re|file|orig|cur|current|saved|total")
	case "url", "uri", "string":
		return qualified("database|db|postgres|postgresql|pg|mysql|mongo|mongodb|redis|amqp|connection|webhook")
	case "dsn", "credential", "creds":
		return true
	case "credentials":
		return !qualified("application|allow|with")
	}
	for suffix := range strings.SplitSeq("token|secret|password|passwd|passphrase|apikey|secretkey|accesskey|privatekey", "|") {
		if strings.HasSuffix(last, suffix) {
			return true
		}
	}
	return false
}

func isHarmlessQualifier(word string) bool {
	return oneOf(word, "public|pub|publishable|anon|max|min|page|next|continuation|cancel|cancellation|eos|bos|pad")
}

// nameWords splits snake, kebab and camel case into lower-case words, dropping digits at their ends.
func nameWords(name string) (words []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		separator := i == len(name) || !isAlnum(name[i])
		if !separator && (i == 0 || !isUpper(name[i]) || !isLower(name[i-1])) {
			continue
		}
		word := strings.ToLower(name[start:i])
		if !oneOf(word, "s3|b64|base64") {
			word = strings.TrimRight(word, "0123456789")
		}
		if word != "" {
			words = append(words, word)
		}
		if start = i; separator {
			start++
		}
	}
	return words
}

// SecretPath reports whether a file of this name holds secrets: an env file, a private key or a credential store.
// Templates such as .env.example and public keys do not. It does not touch the disk.
func SecretPath(path string) bool {
	path = "/" + strings.ToLower(filepath.ToSlash(path))
	slash := strings.LastIndexByte(path, '/')
	dir, name := path[:slash], path[slash+1:]
	for _, backup := range [...]string{"~", ".bak", ".old", ".orig", ".backup"} {
		name = strings.TrimSuffix(name, backup)
	}
	extension := filepath.Ext(name)
	switch {
	case name == "application_default_credentials.json":
		return true
	case isTemplateName(name) || strings.HasSuffix(dir, "/.github/workflows") || oneOf(extension, ".pub|.md|.js|.mjs|.cjs|.ts|.py|.go|.rb|.rs|.html|.gpg|.age|.enc|.vault"):
		return false
	case name == ".env" || extension == ".env" || strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, ".env-") || strings.HasPrefix(name, ".env_"):
		return name != "go.env"
	case strings.HasSuffix(dir, "/.ssh"):
		return !containsAny(name, "config|known_hosts|authorized_keys|allowed_signers") && name != "" && name != "rc"
	case extension == ".pem" || extension == ".key":
		return containsAny(name, "priv") || !containsAny(name, "pub|cert|chain|bundle|crt|csr|dhparam|root") && name != "ca.pem" || containsAny(name, "key.pem|cert.key|root.key")
	case strings.HasPrefix(dir, "/") && strings.Contains(dir, "/proc/"):
		return name == "environ"
	}
	return isKeyName(name) || oneOf(extension, ".p12|.pfx|.p8|.ppk|.jks|.keystore|.kdbx|.keytab|.tfstate") || isStore(dir, name)
}

func isTemplateName(name string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool {
		return oneOf(word, "example|examples|sample|template|tmpl|tpl|dist|default|defaults|schema")
	})
}

func isKeyName(name string) bool {
	for _, prefix := range [...]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return strings.HasPrefix(name, "ssh_host_") && strings.HasSuffix(name, "_key")
}

func isStore(dir, name string) bool {
	if oneOf(name, ".envrc|.netrc|_netrc|.pgpass|.my.cnf|.git-credentials|.npmrc|.pypirc|.vault-token|.htpasswd|.s3cfg|.boto|.dockercfg|.dev.vars|kubeconfig|"+
		"credentials.json|.credentials.json|credentials.toml|credentials.tfrc.json|adc.json|secrets.json|secrets.yml|secrets.yaml|secrets.toml|.secrets") {
		return true
	}
	if strings.HasSuffix(name, ".json") && containsAny(name, "service-account|service_account|serviceaccount|client_secret") {
		return true
	}
	return oneOf(dir[strings.LastIndexByte(dir, '/')+1:]+"/"+name, ".aws/credentials|.docker/config.json|.kube/config|gh/hosts.yml|glab-cli/config.yml|.config/hub|git/credentials|"+
		".gem/credentials|.cargo/credentials|gcloud/credentials.db|gcloud/access_tokens.db|.azure/accesstokens.json|.azure/msal_token_cache.json|"+
		".m2/settings-security.xml|.oci/oci_api_key.pem|.wrangler/default.toml|.fly/config.yml|stripe/config.toml|.gemini/oauth_creds.json|com.vercel.cli/auth.json|"+
		"huggingface/token|rclone/rclone.conf|age/keys.txt|doctl/config.yaml|serviceaccount/token|etc/shadow|etc/gshadow") ||
		name == "auth.json" && (strings.Contains(dir, "/.") || strings.HasSuffix(dir, "/containers")) && !strings.Contains(dir, "/worktrees/") ||
		containsAny(dir+"/", "/.gnupg/private-keys|/.aws/sso/cache/|/.aws/cli/cache/|/run/secrets/|/ssl/private/")
}
