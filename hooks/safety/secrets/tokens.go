package secrets

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

// tokenPrinters returns the ways in which a program prints a credential: each is arguments, as Command.HasArgs takes them.
// An argument that starts with "!" must be absent.
func tokenPrinters(program string) string {
	switch program {
	case "gh", "glab":
		return "auth token|auth status -t|auth status --show-token|config get *token|auth git-credential get"
	case "git":
		return "credential fill|credential-* get|config --get *.*token|config --get *.password|config get *.*token"
	case "gcloud":
		return "auth print-*-token|secrets versions access !--out-file|config config-helper"
	case "aws":
		return "configure get *secret*|configure get *token|configure export-credentials|sts get-session-token|sts assume-role*|sts get-federation-token|" +
			"ecr* get-login*|* get-authorization-token|eks get-token|secretsmanager *get-secret-value|ssm get-parameter* --with-decryption|iam create-access-key|sso get-role-credentials|rds generate-db-auth-token"
	case "az":
		return "account get-access-token|keyvault secret show|keys list|*-credentials -f=-|sp credential reset|storage account show-connection-string|acr credential show|acr login --expose-token|ad sp create-for-rbac"
	case "kubectl", "oc":
		return "get secret* -o=*yaml|get secret* -o=json|get secret* -oyaml|get secret* -ojson|get secret* --output=yaml|get secret* --output=json|get secret* *.data*|get secret* -o*.data*|get secret* --*.data*|" +
			"config view --raw|config view --flatten|create token|whoami -t|whoami --show-token"
	case "vault":
		return "kv get|read *secret*|read *creds/*|print token|token create|token lookup"
	case "op":
		return "read !--out-file !-o|item get --reveal|item get *password*|item get *token*|item get *credential*|item get --format=json|inject !-o !--out-file"
	case "bw":
		return "get password|get item|list items"
	case "pass", "gopass":
		return "show !-c !--clip"
	case "security":
		return "find-*-password -w|find-*-password -g|dump-keychain -d"
	case "secret-tool", "keyring":
		return "lookup|get"
	case "heroku":
		return "auth:token|config|config:get *KEY|config:get *SECRET*|config:get *TOKEN|config:get *PASSWORD|config:get DATABASE_URL"
	case "fly", "flyctl", "pulumi", "railway":
		return "auth token|tokens create|--show-secrets|variables !--set"
	case "doppler":
		return "secrets !set !delete !upload !--only-names|configure get token"
	case "npm", "pnpm", "yarn":
		return "config get *_auth*|config get *AuthToken|token create"
	case "gpg", "gpg2":
		return "--export-secret-*keys !-o !--output"
	case "sops":
		return "decrypt !-i !--output|-d !-i !--output|--decrypt !-i !--output"
	case "ansible-vault":
		return "view"
	case "dotenv":
		return "list"
	case "dotenvx":
		return "decrypt --stdout|keypair"
	case "direnv":
		return "export|dump"
	case "infisical":
		return "export !--output-file|secrets !set !delete !folders"
	case "netlify", "ntl":
		return "env:get|env:list --plain|env:list --json"
	case "vercel":
		return "env pull /dev/stdout"
	case "firebase":
		return "functions:secrets:access|functions:config:get|login:ci"
	case "stripe":
		return "config --list"
	case "rails":
		return "credentials:show|credentials:fetch|secrets:show"
	case "hf", "huggingface-cli", "wrangler":
		return "auth token"
	case "supabase":
		return "projects api-keys"
	case "doctl":
		return "auth token|kubeconfig show|registry docker-config|databases connection"
	case "lpass":
		return "show !-c !--clip"
	case "terraform", "tofu":
		return "output -raw *password*|output -raw *secret*|output -raw *token*|state pull"
	case "docker", "podman":
		return "inspect *.Env*"
	case "systemctl", "tmux":
		return "show-environment|showenv"
	}
	if strings.HasPrefix(program, "docker-credential-") || strings.HasPrefix(program, "git-credential-") {
		return "get"
	}
	return ""
}

func printsToken(cmd *shell.Command) *leak {
	if showsEnvironments(cmd) {
		return &leak{source: environment}
	}
	if cmd.Is("kubectl oc") && (cmd.HasArgs("secret[sp][tr]*") || cmd.HasArgs("*.metadata*") && !cmd.HasArgs("*.data*")) {
		return nil // SecretStore and SecretProviderClass hold no secret
	}
	// pass takes the name of an entry in place of a subcommand.
	if cmd.Is("pass gopass") && len(cmd.Args) == 1 && shell.Match("?*/?*", cmd.Args[0].Text) {
		return &leak{source: tokenCommand, name: cmd.Program, single: true}
	}
	ways := tokenPrinters(cmd.Program)
	if ways == "" {
		return nil
	}
	for way := range strings.SplitSeq(ways, "|") {
		present, absent, _ := strings.Cut(way, " !")
		if cmd.HasArgs(strings.Fields(present)...) && !slices.ContainsFunc(strings.Split(absent, " !"), func(arg string) bool { return arg != "" && cmd.HasArgs(arg) }) {
			return &leak{source: tokenCommand, name: cmd.Program + " " + present, single: true}
		}
	}
	return nil
}

func showsEnvironments(cmd *shell.Command) bool {
	switch cmd.Program {
	case "ps":
		return len(cmd.Args) > 0 && strings.Contains(cmd.Args[0].Text, "e") && strings.Trim(cmd.Args[0].Text, "aeuxwf") == "" || cmd.HasArgs("-E")
	case "docker", "docker-compose":
		// Compose prints its file with the values of .env filled in.
		flags := shell.ParseFlags(cmd.Args, "-f -p --file --env-file --profile")
		words := append([]string{cmd.Program}, shell.Texts(flags.Operands)...)
		if !shell.Among(strings.Join(words, "-"), "docker-compose-config") || flags.Has("-q --quiet --services --volumes --images --profiles --no-interpolate") {
			return false
		}
		files, _ := filepath.Glob(filepath.Join(cmd.Dir, "*compose*.y*ml"))
		return len(files) > 0 && assignsSecret(fsutil.ReadStart(filepath.Join(cmd.Dir, ".env")))
	}
	return false
}
