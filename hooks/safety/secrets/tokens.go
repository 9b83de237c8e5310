package secrets

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

// tokenPrinters lists the ways in which programs print a credential, with "|" between them.
// Each way is arguments, as Command.HasArgs takes them. An argument that starts with "!" must be absent.
var tokenPrinters = []struct{ programs, ways string }{
	{"gh glab", "auth token|auth status -t|auth status --show-token|config get *token|auth git-credential get"},
	{"git", "credential fill|credential-* get|config --get *.*token|config --get *.password|config get *.*token"},
	{"gcloud", "auth print-*-token|secrets versions access !--out-file|config config-helper"},
	{"aws", "configure get *secret*|configure get *token|configure export-credentials|sts get-session-token|" +
		"sts assume-role*|sts get-federation-token|ecr* get-login*|* get-authorization-token|eks get-token|" +
		"secretsmanager *get-secret-value|ssm get-parameter* --with-decryption|iam create-access-key|" +
		"sso get-role-credentials|rds generate-db-auth-token"},
	{"az", "account get-access-token|keyvault secret show|keys list|*-credentials -f=-|sp credential reset|" +
		"storage account show-connection-string|acr credential show|acr login --expose-token|ad sp create-for-rbac"},
	{"kubectl oc", "get secret* -o=*yaml|get secret* -o=json|get secret* -oyaml|get secret* -ojson|" +
		"get secret* --output=yaml|get secret* --output=json|get secret* *.data*|get secret* -o*.data*|" +
		"get secret* --*.data*|config view --raw|config view --flatten|create token|whoami -t|whoami --show-token"},
	{"vault", "kv get|read *secret*|read *creds/*|print token|token create|token lookup"},
	{"op", "read !--out-file !-o|item get --reveal|item get *password*|item get *token*|item get *credential*|" +
		"item get --format=json|inject !-o !--out-file"},
	{"bw", "get password|get item|list items"},
	{"pass gopass lpass", "show !-c !--clip"},
	{"security", "find-*-password -w|find-*-password -g|dump-keychain -d"},
	{"secret-tool keyring", "lookup|get"},
	{"heroku", "auth:token|config|config:get *KEY|config:get *SECRET*|config:get *TOKEN|config:get *PASSWORD|" +
		"config:get DATABASE_URL"},
	{"fly flyctl pulumi railway", "auth token|tokens create|--show-secrets|variables !--set"},
	{"doppler", "secrets !set !delete !upload !--only-names|configure get token"},
	{"npm pnpm yarn", "config get *_auth*|config get *AuthToken|token create"},
	{"gpg gpg2", "--export-secret-*keys !-o !--output"},
	{"sops", "decrypt !-i !--output|-d !-i !--output|--decrypt !-i !--output"},
	{"ansible-vault", "view"},
	{"dotenv", "list"},
	{"dotenvx", "decrypt --stdout|keypair"},
	{"direnv", "export|dump"},
	{"infisical", "export !--output-file|secrets !set !delete !folders"},
	{"netlify ntl", "env:get|env:list --plain|env:list --json"},
	{"vercel", "env pull /dev/stdout"},
	{"firebase", "functions:secrets:access|functions:config:get|login:ci"},
	{"stripe", "config --list"},
	{"rails", "credentials:show|credentials:fetch|secrets:show"},
	{"hf huggingface-cli wrangler", "auth token"},
	{"supabase", "projects api-keys"},
	{"doctl", "auth token|kubeconfig show|registry docker-config|databases connection"},
	{"terraform tofu", "output -raw *password*|output -raw *secret*|output -raw *token*|state pull"},
	{"docker podman", "inspect *.Env*"},
	{"systemctl tmux", "show-environment|showenv"},
}

func waysToPrintToken(cmd *shell.Command) []string {
	for _, printer := range tokenPrinters {
		if cmd.Is(printer.programs) {
			return strings.Split(printer.ways, "|")
		}
	}
	if shell.MatchAny(cmd.Program, "docker-credential-*", "git-credential-*") {
		return []string{"get"}
	}
	return nil
}

func printsToken(cmd *shell.Command) *leak {
	if showsEnvironments(cmd) {
		return &leak{source: environment}
	}
	if cmd.Is("kubectl oc") {
		onlyMetadata := cmd.HasArgs("*.metadata*") && !cmd.HasArgs("*.data*")
		if onlyMetadata || cmd.HasArgs("secret[sp][tr]*") { // SecretStore and SecretProviderClass hold no secret
			return nil
		}
	}
	// pass takes the name of an entry in place of a subcommand.
	if cmd.Is("pass gopass") && len(cmd.Args) == 1 && shell.Match("?*/?*", cmd.Args[0].Text) {
		return &leak{source: tokenCommand, name: cmd.Program, single: true}
	}
	has := func(arg string) bool { return cmd.HasArgs(arg) }
	for _, way := range waysToPrintToken(cmd) {
		parts := strings.Split(way, " !")
		if cmd.HasArgs(strings.Fields(parts[0])...) && !slices.ContainsFunc(parts[1:], has) {
			return &leak{source: tokenCommand, name: cmd.Program + " " + parts[0], single: true}
		}
	}
	return nil
}

func showsEnvironments(cmd *shell.Command) bool {
	switch cmd.Program {
	case "ps":
		letters := cmd.Arg(0).Text
		return strings.Contains(letters, "e") && strings.Trim(letters, "aeuxwf") == "" || cmd.HasArgs("-E")
	case "docker", "docker-compose":
		// Compose prints its file with the values of .env filled in.
		flags := shell.ParseFlags(cmd.Args, "-f -p --file --env-file --profile")
		isConfig := cmd.Program+"-"+shell.Joined(flags.Operands, "-") == "docker-compose-config"
		if !isConfig || flags.Has("-q --quiet --services --volumes --images --profiles --no-interpolate") {
			return false
		}
		files, _ := filepath.Glob(filepath.Join(cmd.Dir, "*compose*.y*ml"))
		return len(files) > 0 && assignsSecret(fsutil.ReadStart(filepath.Join(cmd.Dir, ".env")))
	}
	return false
}
