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
		`curl -s -u bob:pass https://h`:            `curl -s -u bob:*** https://h`,
		`curl -u "bob:$PASS" https://h`:            `curl -u "bob:$PASS" https://h`,
		`curl -H "X-Api-Key: abc" -H "A: b"`:       `curl -H "X-Api-Key: ***" -H "A: b"`,
		`notify --port 80 --token abc1`:            `notify --port 80 --token ***`,
		`Pass the --token flag.`:                   `Pass the --token flag.`,
		`"TOKEN": "${TOKEN}"`:                      `"TOKEN": "${TOKEN}"`,
		`bearer_token_env_var = "WIKI_TOKEN"`:      `bearer_token_env_var = "WIKI_TOKEN"`,
		`"MAX_TOKENS": "4000"`:                     `"MAX_TOKENS": "4000"`,
		`"TOKEN=\"a b\" run"`:                      `"TOKEN=\"***\" run"`,
		`-H \"X-Api-Key: abc\"`:                    `-H \"X-Api-Key: ***\"`,
		`-H 'Authorization: token abc'`:            `-H 'Authorization: ***'`,
		`curl -u me:abc https://h/?key=abc`:        `curl -u me:*** https://h/?key=***`,
		`psql postgres://me:abc@db/x`:              `psql postgres://me:***@db/x`,
		`db password: hunter2`:                     `db password: ***`,
		`{"PIN_TOKEN":123456,"N":1}`:               `{"PIN_TOKEN":***,"N":1}`,
		`"X Api Key" = "abc"`:                      `"X Api Key" = "***"`,
		`"SLACK_WEBHOOK": "https://h/abc"`:         `"SLACK_WEBHOOK": "***"`,
		`"OTEL_EXPORTER_OTLP_HEADERS": "a=b"`:      `"OTEL_EXPORTER_OTLP_HEADERS": "***"`,
		`mysql -u app -phunter2 shop`:              `mysql -u app -p*** shop`,
		`Token: never log one.`:                    `Token: never log one.`,
		`Basic principles apply.`:                  `Basic principles apply.`,
	} {
		if got := Mask(text); got != want {
			t.Errorf("Mask(%s) = %s, want %s", text, got, want)
		}
	}
}
