package preview

import "testing"

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		`"API_KEY": "short"`:                       `"API_KEY": "***"`,
		`"dbPassword":"a \" b", "user":"me"`:       `"dbPassword":"***", "user":"me"`,
		`token = 'abc' # mine`:                     `token = '***' # mine`,
		"secret = \"\"\"\none\ntwo\"\"\"\nnext":    "secret = \"\"\"***\n\n\"\"\"\nnext",
		`"Authorization": "Bearer abc"`:            `"Authorization": "***"`,
		`["--api-key", "abc", "--port", "80"]`:     `["--api-key", "***", "--port", "80"]`,
		`"command": "TOKEN=abc run --password=x"`:  `"command": "TOKEN=*** run --password=***"`,
		`"url": "https://h/mcp?api_key=abc&q=1"`:   `"url": "https://h/mcp?api_key=***&q=1"`,
		`"args": ["-H", "X: Bearer abcdefgh1234"]`: `"args": ["-H", "X: Bearer ***"]`,
		`"TOKEN": "${TOKEN}"`:                      `"TOKEN": "${TOKEN}"`,
		`bearer_token_env_var = "WIKI_TOKEN"`:      `bearer_token_env_var = "WIKI_TOKEN"`,
		`"MAX_TOKENS": "4000"`:                     `"MAX_TOKENS": "4000"`,
		`Basic principles apply.`:                  `Basic principles apply.`,
	} {
		if got := Mask(text); got != want {
			t.Errorf("Mask(%s) = %s, want %s", text, got, want)
		}
	}
}
