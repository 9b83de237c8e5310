package credential

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var (
	templateWords = []string{
		"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults", "schema",
	}
	// harmlessExtensions are those of public keys, code and encrypted files.
	harmlessExtensions = []string{
		".pub", ".md", ".js", ".mjs", ".cjs", ".ts", ".py", ".go", ".rb", ".rs", ".html",
		".gpg", ".age", ".enc", ".vault",
	}

	// A store is a file in which a program keeps credentials. It is known by its extension, by its name, or by its name
	// and that of its folder.
	storeExtensions = []string{".p12", ".pfx", ".p8", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab", ".tfstate"}
	storeNames      = []string{
		".envrc", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".git-credentials", ".npmrc", ".pypirc", ".vault-token",
		".htpasswd", ".s3cfg", ".boto", ".dockercfg", ".dev.vars", "kubeconfig",
		"credentials.json", ".credentials.json", "credentials.toml", "credentials.tfrc.json", "adc.json",
		"secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", ".secrets",
	}
	storePaths = []string{
		".aws/credentials", ".docker/config.json", ".kube/config", "gh/hosts.yml", "glab-cli/config.yml", ".config/hub",
		"git/credentials", ".gem/credentials", ".cargo/credentials", "gcloud/credentials.db", "gcloud/access_tokens.db",
		".azure/accesstokens.json", ".azure/msal_token_cache.json", ".m2/settings-security.xml", ".oci/oci_api_key.pem",
		".wrangler/default.toml", ".fly/config.yml", "stripe/config.toml", ".gemini/oauth_creds.json",
		"com.vercel.cli/auth.json", "huggingface/token", "rclone/rclone.conf", "age/keys.txt", "doctl/config.yaml",
		"serviceaccount/token", "etc/shadow", "etc/gshadow",
	}
	secretFolders = []string{
		"/.gnupg/private-keys", "/.aws/sso/cache/", "/.aws/cli/cache/", "/run/secrets/", "/ssl/private/",
	}
)

// SecretPath reports whether a file of this name holds secrets: an env file, a private key or a credential store.
// Templates such as .env.example and public keys do not. It does not touch the disk.
func SecretPath(file string) bool {
	file = "/" + strings.ToLower(filepath.ToSlash(file))
	slash := strings.LastIndexByte(file, '/')
	dir := file[:slash]
	name := file[slash+1:]
	for _, backup := range []string{"~", ".bak", ".old", ".orig", ".backup"} {
		name = strings.TrimSuffix(name, backup)
	}
	extension := path.Ext(name)
	switch {
	case name == "application_default_credentials.json": // no template, despite its name
		return true
	case isTemplateName(name), slices.Contains(harmlessExtensions, extension):
		return false
	case strings.HasSuffix(dir, "/.github/workflows"):
		return false
	case extension == ".env" || hasAnyPrefix(name, ".env.", ".env-", ".env_"):
		return name != "go.env"
	case strings.HasSuffix(dir, "/.ssh"):
		isSettings := name == "rc" || containsAny(name, "config", "known_hosts", "authorized_keys", "allowed_signers")
		return name != "" && !isSettings
	case extension == ".pem" || extension == ".key":
		isPublic := name == "ca.pem" ||
			containsAny(name, "pub", "cert", "chain", "bundle", "crt", "csr", "dhparam", "root")
		return !isPublic || containsAny(name, "priv", "key.pem", "cert.key", "root.key")
	case strings.Contains(dir, "/proc/"):
		return name == "environ"
	}
	return isSSHKey(name) || isStore(dir, name) || containsAny(dir+"/", secretFolders...)
}

func isTemplateName(name string) bool { return anyAmong(nameWords(name), templateWords) }

func isSSHKey(name string) bool {
	isHostKey := strings.HasPrefix(name, "ssh_host_") && strings.HasSuffix(name, "_key")
	return isHostKey || hasAnyPrefix(name, "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
}

func isStore(dir, name string) bool {
	folder := dir[strings.LastIndexByte(dir, '/')+1:]
	switch {
	case slices.Contains(storeExtensions, path.Ext(name)), slices.Contains(storeNames, name):
		return true
	case slices.Contains(storePaths, folder+"/"+name):
		return true
	case name == "auth.json":
		// A project may have one of its own, and a worktree is a project even inside a hidden folder.
		inProgramFolder := strings.Contains(dir, "/.") || folder == "containers"
		return inProgramFolder && !strings.Contains(dir, "/worktrees/")
	}
	return path.Ext(name) == ".json" &&
		containsAny(name, "service-account", "service_account", "serviceaccount", "client_secret")
}
