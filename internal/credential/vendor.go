package credential

import (
	"slices"
	"strings"
)

// A format is a vendor's token: a prefix, then at least length characters.
type format struct {
	prefix string
	length int
	kind   string
}

const (
	jwtPrefix     = "eyJ"                       // {" in base64
	sampleSubject = ".eyJzdWIiOiIxMjM0NTY3ODkw" // "sub":"1234567890", in every tutorial
)

// A longer prefix comes before a shorter one that it starts with.
var formats = []format{
	{"AKIA", 16, "AWS access key"}, {"ASIA", 16, "AWS access key"},
	{"ghp_", 36, "GitHub token"}, {"gho_", 36, "GitHub token"}, {"ghu_", 36, "GitHub token"},
	{"ghs_", 36, "GitHub token"}, {"ghr_", 36, "GitHub token"}, {"github_pat_", 50, "GitHub token"},
	{"glpat-", 20, "GitLab token"}, {"glrt-", 20, "GitLab token"},
	{"gldt-", 20, "GitLab token"}, {"glptt-", 20, "GitLab token"},
	{"sk-ant-", 30, "Anthropic key"}, {"sk-or-", 30, "OpenRouter key"}, {"sk-", 32, "OpenAI key"},
	{"sk_live_", 20, "Stripe key"}, {"rk_live_", 20, "Stripe key"},
	{"sk_test_", 24, "Stripe key"}, {"whsec_", 24, "Stripe webhook secret"},
	{"xoxb-", 20, "Slack token"}, {"xoxp-", 20, "Slack token"}, {"xoxa-", 20, "Slack token"},
	{"xoxs-", 20, "Slack token"}, {"xapp-", 20, "Slack token"},
	{"AIza", 35, "Google API key"}, {"GOCSPX-", 24, "Google client secret"}, {"ya29.", 30, "Google access token"},
	{"npm_", 36, "npm token"}, {"pypi-", 50, "PyPI token"}, {"rubygems_", 48, "RubyGems key"},
	{"hf_", 34, "Hugging Face token"}, {"gsk_", 48, "Groq key"}, {"xai-", 60, "xAI key"},
	{"pplx-", 40, "Perplexity key"}, {"r8_", 37, "Replicate token"},
	{"SG.", 60, "SendGrid key"}, {"xkeysib-", 64, "Brevo key"},
	{"sq0atp-", 22, "Square token"}, {"sq0csp-", 40, "Square secret"},
	{"shpat_", 32, "Shopify token"}, {"shpss_", 32, "Shopify secret"},
	{"dckr_pat_", 24, "Docker token"}, {"dop_v1_", 64, "DigitalOcean token"}, {"dapi", 32, "Databricks token"},
	{"hvs.", 24, "Vault token"}, {"dp.pt.", 40, "Doppler token"}, {"dp.st.", 40, "Doppler token"},
	{"lin_api_", 40, "Linear key"}, {"ntn_", 40, "Notion token"}, {"figd_", 36, "Figma token"},
	{"ATATT3", 60, "Atlassian token"}, {"PMAK-", 50, "Postman key"}, {"tskey-", 24, "Tailscale key"},
	{"glsa_", 32, "Grafana token"}, {"sntrys_", 40, "Sentry token"}, {"sntryu_", 40, "Sentry token"},
	{"sbp_", 40, "Supabase token"}, {"sb_secret_", 24, "Supabase key"},
	{"nfp_", 36, "Netlify token"}, {"pscale_tkn_", 32, "PlanetScale token"},
	{"AGE-SECRET-KEY-1", 58, "age key"}, {jwtPrefix, 80, "JSON Web Token"},
}

// vendorToken matches a token that begins with the word from start to end.
func vendorToken(text string, start, end int) (Match, bool) {
	const (
		shortest = 20
		longest  = 4096
	)
	word := text[start:end]
	mayBeDottedPrefix := len(word) <= len("ya29") && strings.HasPrefix(text[end:], ".")
	if len(word) < shortest && !mayBeDottedPrefix {
		return Match{}, false
	}
	rest := text[start:min(len(text), start+longest)]
	i := slices.IndexFunc(formats, func(f format) bool { return strings.HasPrefix(rest, f.prefix) })
	if i < 0 {
		return Match{}, false
	}
	format := formats[i]
	token := word
	if strings.HasSuffix(format.prefix, ".") || format.prefix == jwtPrefix {
		token = strings.TrimRight(rest[:span(rest, isDotted)], ".")
	}
	return Match{Kind: format.kind, Start: start, End: start + len(token)}, format.accepts(token)
}

func (f format) accepts(token string) bool {
	body := strings.TrimPrefix(token, f.prefix)
	if len(body) < f.length || isPlaceholder(body) {
		return false
	}
	switch f.prefix {
	case "AKIA", "ASIA":
		return len(body) == f.length && consistsOf(body, func(c byte) bool { return isUpper(c) || isDigit(c) })
	case jwtPrefix:
		hasThreeParts := strings.Count(body, ".") == 2
		return hasThreeParts && strings.Contains(body, "."+jwtPrefix) && !strings.Contains(body, sampleSubject)
	}
	return looksRandom(body)
}

// privateKey matches a PEM block that has a body: code that only names the header holds no secret.
func privateKey(text string, start int) (Match, bool) {
	const (
		longestBlock  = 16 << 10
		longestHeader = 50
		bodyWithin    = 300
		shortestLine  = 40
	)
	block := text[start:min(len(text), start+longestBlock)]
	label, _, closed := strings.Cut(block[len("-----"):min(len(block), longestHeader)], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return Match{}, false
	}
	for i := len(label); i < min(len(block), bodyWithin) && !strings.HasPrefix(block[i:], "-END"); i++ {
		n := span(block[i:], isBase64)
		if n >= shortestLine && entropy(block[i:i+n]) > 2.5 {
			length := len(block)
			if at := strings.Index(block, "-----END"); at >= 0 {
				footer := "-----END" + strings.TrimPrefix(label, "BEGIN") + "-----"
				length = min(length, at+len(footer))
			}
			return Match{Kind: "private key", Start: start, End: start + length}, true
		}
		i += n
	}
	return Match{}, false
}
