package credential

import "strings"

// format is a vendor's token: a prefix, then at least length characters.
type format struct {
	prefix string
	length int
	kind   string
}

const sampleSubject = ".eyJzdWIiOiIxMjM0NTY3ODkw" // "sub":"1234567890", in every tutorial

// A longer prefix comes before a shorter one that it starts with.
var formats = [...]format{
	{"AKIA", 16, "AWS access key"}, {"ASIA", 16, "AWS access key"},
	{"ghp_", 36, "GitHub token"}, {"gho_", 36, "GitHub token"}, {"ghu_", 36, "GitHub token"},
	{"ghs_", 36, "GitHub token"}, {"ghr_", 36, "GitHub token"}, {"github_pat_", 50, "GitHub token"},
	{"glpat-", 20, "GitLab token"}, {"glrt-", 20, "GitLab token"}, {"gldt-", 20, "GitLab token"}, {"glptt-", 20, "GitLab token"},
	{"sk-ant-", 30, "Anthropic key"}, {"sk-or-", 30, "OpenRouter key"}, {"sk-", 32, "OpenAI key"},
	{"sk_live_", 20, "Stripe key"}, {"rk_live_", 20, "Stripe key"}, {"sk_test_", 24, "Stripe key"}, {"whsec_", 24, "Stripe webhook secret"},
	{"xoxb-", 20, "Slack token"}, {"xoxp-", 20, "Slack token"}, {"xoxa-", 20, "Slack token"}, {"xoxs-", 20, "Slack token"}, {"xapp-", 20, "Slack token"},
	{"AIza", 35, "Google API key"}, {"GOCSPX-", 24, "Google client secret"}, {"ya29.", 30, "Google access token"},
	{"npm_", 36, "npm token"}, {"pypi-", 50, "PyPI token"}, {"rubygems_", 48, "RubyGems key"}, {"dckr_pat_", 24, "Docker token"},
	{"hf_", 34, "Hugging Face token"}, {"gsk_", 48, "Groq key"}, {"xai-", 60, "xAI key"}, {"pplx-", 40, "Perplexity key"}, {"r8_", 37, "Replicate token"},
	{"SG.", 60, "SendGrid key"}, {"xkeysib-", 64, "Brevo key"}, {"sq0atp-", 22, "Square token"}, {"sq0csp-", 40, "Square secret"},
	{"shpat_", 32, "Shopify token"}, {"shpss_", 32, "Shopify secret"}, {"dop_v1_", 64, "DigitalOcean token"}, {"dapi", 32, "Databricks token"},
	{"hvs.", 24, "Vault token"}, {"dp.pt.", 40, "Doppler token"}, {"dp.st.", 40, "Doppler token"}, {"tskey-", 24, "Tailscale key"},
	{"lin_api_", 40, "Linear key"}, {"ntn_", 40, "Notion token"}, {"figd_", 36, "Figma token"}, {"ATATT3", 60, "Atlassian token"},
	{"PMAK-", 50, "Postman key"}, {"glsa_", 32, "Grafana token"}, {"sntrys_", 40, "Sentry token"}, {"sntryu_", 40, "Sentry token"},
	{"sbp_", 40, "Supabase token"}, {"sb_secret_", 24, "Supabase key"}, {"nfp_", 36, "Netlify token"}, {"pscale_tkn_", 32, "PlanetScale token"},
	{"AGE-SECRET-KEY-1", 58, "age key"}, {"eyJ", 80, "JSON Web Token"},
}

func vendorToken(text string, start, end int) (Match, bool) {
	const shortest, longest = 20, 4096
	if end-start < shortest && (end-start > len("ya29") || !strings.HasPrefix(text[end:], ".")) {
		return Match{}, false
	}
	rest := text[start:min(len(text), start+longest)]
	for i := range formats {
		format := &formats[i]
		if format.prefix[0] != rest[0] || !strings.HasPrefix(rest, format.prefix) {
			continue
		}
		token := text[start:end]
		if strings.HasSuffix(format.prefix, ".") || format.prefix == "eyJ" {
			token = strings.TrimRight(rest[:span(rest, isDotted)], ".")
		}
		return Match{Kind: format.kind, Start: start, End: start + len(token)}, format.accepts(token)
	}
	return Match{}, false
}

func (f *format) accepts(token string) bool {
	if len(token) < len(f.prefix)+f.length {
		return false
	}
	body := token[len(f.prefix):]
	switch f.prefix {
	case "AKIA", "ASIA":
		return len(body) == f.length && body == strings.ToUpper(body) && span(body, isAlnum) == len(body) && !isPlaceholder(body)
	case "eyJ":
		return strings.Count(body, ".") == 2 && strings.Contains(body, ".eyJ") && !strings.Contains(body, sampleSubject) && !isPlaceholder(body)
	}
	return looksRandom(body) && !isPlaceholder(body)
}

// privateKey matches a PEM block that has a body: code that only names the header holds no secret.
func privateKey(text string, start int) (Match, bool) {
	const longestLabel, reach, shortestLine, longest = 50, 300, 40, 16 << 10
	label, _, closed := strings.Cut(text[start+len("-----"):min(len(text), start+longestLabel)], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return Match{}, false
	}
	block := text[start:min(len(text), start+longest)]
	for i := len(label); i < min(len(block), reach) && !strings.HasPrefix(block[i:], "-END"); i++ {
		n := span(block[i:], isBase64)
		if n >= shortestLine && entropy(block[i:i+n]) > 2.5 {
			end := len(block)
			if footer := strings.Index(block, "-----END"); footer >= 0 {
				end = min(end, footer+len(label)+len("-----END-----")-len("BEGIN"))
			}
			return Match{Kind: "private key", Start: start, End: start + end}, true
		}
		i += n
	}
	return Match{}, false
}

// urlSecret matches the password in a URL, or the path of a webhook. from is the offset after "://".
func urlSecret(text string, from int) (Match, bool) {
	const longest = 512
	url := text[from:min(len(text), from+longest)]
	url = url[:span(url, func(c byte) bool { return c > ' ' && c != '"' && c != '\'' && c != '`' })]
	for _, webhook := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		if path, ok := strings.CutPrefix(url, webhook); ok {
			last := path[strings.LastIndexByte(path, '/')+1:]
			return Match{Kind: "webhook URL", Start: from + len(webhook), End: from + len(url)}, len(last) >= 20 && looksRandom(last) && !isPlaceholder(last)
		}
	}
	authority, _, _ := strings.Cut(url, "/")
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return Match{}, false
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	if len(password) < 6 || password == user || isPlaceholder(password) || isTemplate(password) || isStockPassword(password) {
		return Match{}, false
	}
	host, _, _ := strings.Cut(authority[at+1:], ":")
	isLocal := !strings.Contains(host, ".") || host == "127.0.0.1" || strings.Contains(host, "example")
	return Match{Kind: "password in a URL", Start: from + len(user) + 1, End: from + at}, !isLocal || len(password) >= 12 && looksRandom(password)
}

func isStockPassword(password string) bool {
	return oneOf(strings.Trim(strings.ToLower(password), "0123456789_-!"),
		"|pass|passwd|password|passw0rd|p@ssw0rd|p@ssword|mypass|mypassword|secret|mysecret|mysecretpassword|supersecret|postgres|admin|hunter|token|x-oauth-basic|api_key|apikey|access_token") ||
		strings.Trim(password, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}
