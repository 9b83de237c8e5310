package guards

import (
	"os"
	"testing"

	"playbook/hooks"
	"playbook/internal/credential"
)

func (p *project) read(want string, names ...string) {
	p.Helper()
	for _, name := range names {
		p.expectEvent(want, hooks.Event{Action: hooks.Read, Path: p.path(name)})
	}
}

func (p *project) edit(want string, edits ...hooks.FileEdit) {
	p.Helper()
	if got := p.rules(hooks.Event{Action: hooks.Edit, Edits: edits}); got != want {
		p.Errorf("%+v: got %q, want %q", edits, got, want)
	}
}

func (p *project) write(name, text string) hooks.FileEdit {
	return hooks.FileEdit{Path: p.path(name), Whole: true, Hunks: []hooks.Hunk{{New: text}}}
}

func (p *project) replace(name, old, text string) hooks.FileEdit {
	return hooks.FileEdit{Path: p.path(name), Hunks: []hooks.Hunk{{Old: old, New: text}}}
}

func TestSecretsOnRead(t *testing.T) {
	p := newProject(t)
	p.append("certs/issuer.pem", "-----BEGIN CERTIFICATE-----\n")
	p.append("plain.tfvars", "region = \"north\"\n")
	p.append("prod.tfvars", "db_password = \"tiger\"\n")
	p.append(".npmrc", "//host/:_authToken=${NPM_TOKEN}\n")
	if err := os.Symlink(".env", p.path("settings.txt")); err != nil {
		t.Fatal(err)
	}
	p.read("secret-file", ".env", "web/.env.local", ".ENV", ".env.bak", "certs/privkey.pem", "settings.txt", "prod.tfvars", p.home+"/.aws/credentials", p.home+"/.ssh/id_ed25519")
	p.read("", ".env.example", "src/env.ts", "certs/issuer.pem", "plain.tfvars", ".npmrc", p.home+"/.ssh/id_ed25519.pub")
}

func TestSecretsOnSearch(t *testing.T) {
	p := newProject(t)
	search := func(want, name string, query hooks.Query) {
		t.Helper()
		p.expectEvent(want, hooks.Event{Action: hooks.Search, Path: p.path(name), Query: query})
	}
	search("secret-file", ".env", hooks.Query{Pattern: "KEY", ShowsLines: true})
	search("secret-search", ".", hooks.Query{Pattern: "KEY", Glob: ".env*", ShowsLines: true})
	search("secret-search", ".", hooks.Query{Pattern: "key", Glob: "**/*.{js,local}", ShowsLines: true})
	search("", ".env", hooks.Query{Pattern: "KEY"})
	search("", ".", hooks.Query{Pattern: "KEY", ShowsLines: true}) // the tool skips ignored files
	p.append("src/.env.staging", "API_KEY="+randomValue+"\n")
	search("secret-search", ".", hooks.Query{Pattern: "KEY", ShowsLines: true})
	search("", ".", hooks.Query{Pattern: "TODO", ShowsLines: true})
	search("", ".", hooks.Query{Pattern: "KEY", Glob: "*.js", ShowsLines: true})
}

func TestSecretsOnEdits(t *testing.T) {
	p := newProject(t)
	leaking := "const t = '" + githubToken + "'\n"
	p.append("src/config.js", "const apiKey = 'TODO'\nconst sample = 'TBD' // secret-ok\n")
	p.append("src/old.js", leaking)
	p.append(".gitignore", "local.json\n")
	const stop = "credential-in-code"
	p.edit(stop, p.write("src/new.js", leaking))
	p.edit(stop, p.write(".env.example", "API_KEY="+randomValue+"\r\n"))
	p.edit(stop, p.replace("src/config.js", "TODO", randomValue)) // the name is outside the edit
	p.edit(stop, p.write("a.js", "a\n"), hooks.FileEdit{Path: p.path("b.js"), Deleted: true}, p.replace("src/app.js", "", leaking))
	p.edit(stop, hooks.FileEdit{Path: p.path(".env"), MovedTo: p.path("src/env.js"), Hunks: []hooks.Hunk{{New: leaking}}})
	p.edit("", p.replace("src/config.js", "TBD", githubToken))
	p.edit("", p.write(".env", "GITHUB_TOKEN="+githubToken), p.write("local.json", leaking))
	p.edit("", p.write("src/old.js", "// moved down\n"+leaking), p.replace("src/old.js", leaking, ""))
}

func TestCredentialFormats(t *testing.T) {
	mixed := githubToken[4:]
	for text, want := range map[string]string{
		"AKIA" + "Q3ZT7KWM2XRB5NLD":                         "AWS access key",
		"github_pat_" + mixed + "_" + mixed:                 "GitHub token",
		"glpat-" + mixed[:20]:                               "GitLab token",
		"sk-ant-api03-" + mixed + mixed:                     "Anthropic key",
		"sk-proj-" + mixed + mixed:                          "OpenAI key",
		"sk_live_" + mixed[:24]:                             "Stripe key",
		"xoxb-" + "2841937465-8372910465-" + mixed[:24]:     "Slack token",
		"AIza" + mixed[:35]:                                 "Google API key",
		"npm_" + mixed:                                      "npm token",
		"hf_" + "RkQmXwLpZtVbNcHsJdFgYqWeTuPaKzMxBn":        "Hugging Face token",
		"SG." + mixed[:22] + "." + mixed + mixed[:7]:        "SendGrid key",
		"eyJ" + mixed + ".eyJ" + mixed + "." + mixed:        "JSON Web Token",
		"https://hooks.slack.com/services/T04/B07/" + mixed: "webhook URL",
		privateKey: "private key",
		"postgres://app:" + "Tr0ub4dor@db.acme.io/app":          "password in a URL",
		"\ufeffAPI_KEY=" + randomValue + "\r\n":                 "high-entropy secret",
		`{"clientSecret": "` + mixed + `"}`:                     "high-entropy secret",
		`const apiKey string = "` + mixed + `"`:                 "high-entropy secret",
		`api_key = os.environ.get("API_KEY", "` + mixed + `")`:  "high-entropy secret",
		`key = process.env.API_KEY || "` + mixed + `"`:          "high-entropy secret",
		"API_KEY=${API_KEY:-" + mixed + "}":                     "high-entropy secret",
		"<password>" + mixed + "</password>":                    "high-entropy secret",
		"Authorization: Bearer " + mixed:                        "high-entropy secret",
		"AKIA" + "IOSFODNN7EXAMPLE":                             "",
		"ghp_" + "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx":         "",
		`api_key = "your-api-key-goes-here-123"`:                "",
		`password = "${DB_PASSWORD_2024}"`:                      "",
		`token = fetchToken2FromV3Store(user)`:                  "",
		"postgres://app:postgres@localhost/app":                 "",
		`commit = "` + randomValue + `"`:                        "",
		`publicKey = "` + mixed + `"`:                           "",
		`header = "-----BEGIN ` + `PRIVATE KEY-----"`:           "",
		`t = "` + githubToken + `" # secret-ok`:                 "",
		"// gitleaks:allow\r\nconst t = '" + githubToken + "'":  "",
		`t = "` + githubToken + `"  # pragma: allowlist secret`: "",
	} {
		got := ""
		if matches := credential.Find(text); len(matches) > 0 {
			got = matches[0].Kind
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTeamSecretPaths(t *testing.T) {
	p := newProject(t)
	p.policy.Guards.Secrets = hooks.SecretsSettings{Paths: []string{"vault/", "*.license", "~/.acme/token"}, Allow: []string{"tests/fixtures"}}
	p.read("secret-file", "vault/a.txt", "src/pro.license", p.home+"/.acme/token")
	p.read("", "src/vault.js", "tests/fixtures/.env")
	p.expect("secret-file", "cd vault && head a.txt")
	p.edit("", p.write("tests/fixtures/t.js", githubToken))
}

func TestTeamRules(t *testing.T) {
	p := newCleanProject(t)
	p.policy.Guards.Commands.Rules = []hooks.CommandRule{
		{Program: "terraform", Args: []string{"apply"}, Unless: []string{"-refresh-only"}, Message: "Open a pull request."},
		{Program: "kubectl", Args: []string{"exec", "--context=prod*"}, Ask: true},
		{Program: "sudo"},
		{Program: "npm publish"},
	}
	p.expect("terraform apply", "terraform apply", "cd infra && timeout 9 /opt/terraform -chdir=x apply -auto-approve", "op run -- terraform apply", `sh -c "terraform apply"`)
	p.expect("kubectl exec --context=prod*?", "kubectl --context prod-eu exec web -- ls", "kubectl exec web --context=prod -- ls")
	p.expect("sudo", "sudo ls", "sudo cd /")
	p.expect("npm publish", "npm publish --tag next")
	p.expect("", "terraform plan", "terraform apply -refresh-only", "echo terraform apply", "kubectl --context dev exec web -- ls")
}

func TestTamperOnEdits(t *testing.T) {
	p := newCleanProject(t)
	const entry = `{"command": "\"$HOME/.local/share/playbook/bin/playbook\" hook claude || true"}`
	settings := p.home + "/.agent/settings.json"
	p.append(settings, `{"model": "a", "hooks": [`+entry+`]}`)
	p.edit("own-folder?", p.write(p.home+"/.local/share/playbook/policy.json", "{}"))
	p.edit("overlay?", p.write(p.home+"/.config/playbook/local.md", "a"))
	p.edit("hook-entry?", p.replace(settings, entry, ""))
	p.edit("hook-entry?", p.write(settings, "{}"))
	p.edit("guard-off?", p.replace(settings, `"model"`, `"disableAllHooks": true, "model"`))
	p.edit("guard-off?", p.write("playbook.toml", `disable = ["guard:git"]`))
	p.edit("git-config?", p.replace(".git/config", "[core]", "[playbook]\nprotected =\n[core]"))
	p.edit("", p.replace(settings, `"a"`, `"b"`), p.write("playbook.toml", `disable = ["skill:dream"]`))
	p.expect("hook-entry?", "rm "+settings, "echo {} > "+settings)

	p.edit("guard-off?", p.replace(settings, `"model"`, `"hooksConfig": {"enabled": false}, "model"`))
	p.edit("guard-off?", p.replace(settings, `"model"`, `"hooksConfig": {"disabled": ["\"$HOME/bin/playbook\" hook gemini || true"]}, "model"`))
	p.edit("guard-off?", p.write(".gemini/.env", "PLAYBOOK_GUARDS_OFF=all"))
	p.edit("", p.replace(settings, `"model"`, `"hooksConfig": {"notifications": false}, "telemetry": {"enabled": false}, "model"`))

	folder := p.home + "/.config/opencode"
	plugin := folder + "/plugins/playbook-guards.js"
	p.append(plugin, "const settings = []")
	p.edit("hook-entry?", p.replace(plugin, "settings", "other"), p.write(p.home+"/.gemini/policies/playbook.toml", ""))
	p.expect("hook-entry?", "rm "+plugin, "mv "+folder+"/plugins "+folder+"/off", "mv "+folder+" "+folder+".off", "sed -i s/a/b/ "+plugin)
	p.edit("", p.write(folder+"/plugins/mine.js", ""), p.write(folder+"/opencode.json", "{}"))
	p.expect("", "cat "+plugin, "mv mine.js "+folder+"/plugins")
}
