package credential

import (
	"strings"
	"testing"
)

// generated stands for a token. It is put together so that no scanner takes this file for a leak.
const generated = "R7bQx2LmZ9vTk4Hs" + "8WdN3cYf6JgP1aUe5Xo"

func TestStrictScanHidesASecretInEveryGenre(t *testing.T) {
	for _, line := range []string{
		"curl -u admin:WEAK https://ci.acme.io",
		"curl -fsSu 'admin:WEAK' https://ci.acme.io",
		"curl -s \\\n  --user admin:WEAK \\\n  https://ci.acme.io",
		`run(["curl", "-u", "admin:WEAK"])`,
		"PGPASSWORD=WEAK psql -h db",
		"export MYSQL_PWD='WEAK'",
		`DB_PASS="${DB_PASS:-WEAK}"`,
		"SSHPASS=WEAK sshpass -e ssh db",
		"mysql -u root -pWEAK shop",
		"mysqldump --password=WEAK shop",
		"sshpass -p WEAK ssh db",
		"redis-cli -h cache -a WEAK ping",
		"docker login -u bob -p WEAK",
		"sqlcmd -U sa -P 'WEAK'",
		"smbclient -U bob%WEAK //nas/share",
		"openssl enc -passin pass:WEAK",
		"echo WEAK | sudo -S reboot",
		"psql postgres://app:WEAK@localhost/shop",
		"psql 'host=db password=WEAK user=app'",
		"machine ci login bob password WEAK",
		`get(url, auth=("bob", "WEAK"))`,
		`{"password": "WEAK"}`,
		"password: WEAK",
		"notify --api-key WEAK",
		`["--token", "WEAK"]`,
		"curl -H 'X-Api-Key: WEAK' https://ci.acme.io",
		`curl -H "Authorization: token STRONG"`,
		"curl https://api.telegram.org/bot7312345678:STRONG/sendMessage",
		"BOT=7312345678:STRONG",
		"curl https://chat.acme.io/hooks/STRONG",
		"curl -d done ntfy.sh/STRONG",
		"curl https://maps.acme.io/find?q=x&key=STRONG",
		"curl https://ci.acme.io/build?token=WEAK&job=1",
	} {
		text := "first\n" + strings.NewReplacer("WEAK", "hunter2", "STRONG", generated).Replace(line)
		want := "first\n" + strings.NewReplacer("WEAK", "***", "STRONG", "***").Replace(line)
		for _, in := range []genre{setting, personal, source, document} {
			matches := findStrictly(text, in)
			if got := Hide(text, matches); got != want {
				t.Errorf("genre %d: got %q, want %q", in, got, want)
			} else if number := strings.Count(text[:matches[0].Start], "\n") + 1; matches[0].Line != number {
				t.Errorf("%q: line %d, want %d", line, matches[0].Line, number)
			}
		}
	}
}

func TestStrictScanPassesWhatHoldsNoSecret(t *testing.T) {
	for _, line := range []string{
		`curl -u "$USER:$PASSWORD" https://ci.acme.io`,
		`PGPASSWORD="$(pass show db)" psql`,
		"PGPASSWORD=<password> psql",
		"mysql -u root -p shop",
		"mysql --port=3306 -P3306 --protocol=tcp",
		"mkdir -p build && docker run -u 1000:1000 -p 80:80 mysql",
		"docker run --name mysql -p8080:80 web",
		"docker login --password-stdin -u bob",
		"server --api-key ${API_KEY} --token-file /run/token --max-tokens 4096",
		`server --header "Authorization: Bearer ${TOKEN}"`,
		"API_KEY=your-key-here",
		"USE_TOKEN=true",
		"const encryptionKey: Uint8Array = derive()",
		"server --credentials google.json --redis-url localhost:6379 --disable-auth serve",
		"DATABASE_URL=postgres://localhost/shop",
		"PASS=0; PASS=$((PASS + 1))",
		"https://github.com/acme/hooks/commit/8f14e45fceea167a5a36dedd4bea2543a1f0c9d2",
		"https://api.telegram.org/bot$TOKEN/sendMessage",
		"PGPASSWORD=hunter2 psql # secret-ok",
		`sh -c "mysql -p'$DB_PASS' && PGPASSWORD='$password' psql"`,
		`login --password $pw2 --token $oauth2Token --secret %SECRET2% --api-key @/run/key1`,
		"login --password --verbose2 --token <token2> --secret ./s3 --api-key [KEY1]",
		`query("password = :password", token=".data.token")`,
		"server postgresql://postgres:postgres@localhost/dev amqp://guest:guest@127.0.0.1:5672",
		"sh -c 'server --token $tok'",
		"server mysql://shop:shop@[::1]/shop",
		"server --host localhost --password postgres",
	} {
		for _, in := range []genre{setting, personal, source, document} {
			if matches := findStrictly(line, in); matches != nil {
				t.Errorf("genre %d: %s", in, Hide(line, matches))
			}
		}
	}
}

func TestAStockPasswordIsAnExampleOnlyInADocument(t *testing.T) {
	for _, line := range []string{"PGPASSWORD=postgres psql", "curl -u admin:PASSWORD ci", "mysql -ppassword123"} {
		for name, found := range map[string]bool{
			"db/SKILL.md": false, "db/tests/run.sh": false, "db/env.example": false,
			"db/run.sh": true, "tests/run.sh": true,
		} {
			if got := FindInFile(name, line) != nil; got != found {
				t.Errorf("%q in %s: found is %v", line, name, got)
			}
		}
	}
}

func TestAPasswordMayHoldAnyPunctuationOrWord(t *testing.T) {
	passwords := []string{"Fastest9Horse", "Test9Horse", "Hammock9Horse", "Mockingbird7", "$ecret99", "@dministrator"}
	for _, mark := range "$%<{[(*/~.-@=^?:!#&;|+" {
		passwords = append(passwords, string(mark)+"Xk29fLmq7")
	}
	lines := []string{"curl -u 'admin:***' ci", "mysql -p'***'", "PGPASSWORD='***'", "db --password '***'"}
	for _, line := range lines {
		for _, password := range passwords {
			text := strings.Replace(line, "***", password, 1)
			for _, in := range []genre{setting, personal, source, document} {
				if got := Hide(text, findStrictly(text, in)); got != line {
					t.Errorf("genre %d: got %q, want %q", in, got, line)
				}
			}
		}
	}
}

func TestADefaultPasswordCountsAwayFromLoopback(t *testing.T) {
	for _, line := range []string{
		"server postgres://postgres:postgres@db.acme.io/shop --listen localhost",
		"server postgres://postgres:postgres@localhost.acme.io/shop",
		"server postgres://postgres:hunter2@localhost/shop",
		"server --host db --password postgres",
	} {
		if FindInSetting(line) == nil {
			t.Errorf("passed: %s", line)
		}
	}
}
