package adopt

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDetectCheck(t *testing.T) {
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"nothing":            {files{"README.md": ""}, ""},
		"make before stack":  {files{"Makefile": ".PHONY: check\nlint test: deps\n", "go.mod": ""}, "make test"},
		"make look-alikes":   {files{"Makefile": "check := 1\n# test: no\nall:\n\techo test: no\nX = test :\n"}, ""},
		"BOM and CRLF":       {files{"Makefile": "\ufeffcheck:\r\n\ttrue\r\n"}, "make check"},
		"just":               {files{"justfile": "check:\n  true\n"}, "just check"},
		"manifest with BOM":  {files{"package.json": "\ufeff{\"scripts\":{\"test\":\"jest\",\"//\":[\"note\"]}}\r\n"}, "npm run test"},
		"npm placeholder":    {files{"package.json": `{"scripts":{"test":"echo \"Error: no test specified\" && exit 1"}}`}, ""},
		"watch and fix":      {files{"package.json": `{"scripts":{"test":"jest --watch","lint":"eslint . --fix"}}`}, ""},
		"check calls others": {files{"package.json": `{"scripts":{"check":"yarn lint && yarn test","lint":"x","test":"y"}}`, "yarn.lock": ""}, "yarn run check"},
		"check is types":     {files{"package.json": `{"packageManager":"bun@1","scripts":{"check":"tsc","test":"y"}}`}, "bun run check && bun run test"},
		"python, no tests":   {files{"pyproject.toml": ""}, ""},
		"poetry":             {files{"pyproject.toml": "[tool.pytest.ini_options]\n", "poetry.lock": ""}, "poetry run pytest"},
		"rust":               {files{"Cargo.toml": ""}, "cargo test"},
	} {
		t.Run(name, func(t *testing.T) {
			p := &Project{dir: t.TempDir()}
			for file, text := range c.files {
				if err := os.WriteFile(filepath.Join(p.dir, file), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got := p.detectCheck(); got != c.want || p.unreadable != nil {
				t.Errorf("got %q (%v), want %q", got, p.unreadable, c.want)
			}
		})
	}
}
