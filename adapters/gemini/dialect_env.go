package gemini

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// envFiles follows Gemini CLI, which looks for a .env file from dir upwards, then at home.
func envFiles(m machine.Machine, dir string) (files []harness.EnvFile) {
	home := filepath.Dir(userDir(m))
	for below := ""; dir != below; dir = filepath.Dir(dir) {
		if dir != m.Home {
			files = append(files, envFilesIn(dir, harness.UserOwnsUntracked)...)
		}
		below = dir
	}
	return append(files, envFilesIn(home, harness.UserOwns)...)
}

func envFilesIn(dir string, owner harness.EnvOwner) (files []harness.EnvFile) {
	for _, path := range []string{filepath.Join(dir, ".gemini", ".env"), filepath.Join(dir, ".env")} {
		variables := sync.OnceValue(func() map[string]string { return readDotEnv(path) })
		files = append(files, harness.EnvFile{Path: path, Owner: owner, Variables: variables})
	}
	return files
}

// dotEnvLine follows the grammar of the dotenv package, which Gemini CLI reads the file with.
var dotEnvLine = sync.OnceValue(func() *regexp.Regexp {
	const blank = `[\s\v\pZ\x{feff}]`
	const value = `'(?:\\'|[^'])*'|"(?:\\"|[^"])*"|` + "`(?:\\\\`|[^`])*`"
	return regexp.MustCompile(`(?m)(?:^|[\x{2028}\x{2029}])` + blank + `*(?:export` + blank + `+)?([\w.-]+)` +
		`(?:` + blank + `*=|:` + blank + `)(?:` + blank + `*(` + value + `)` + blank + `*(?:#.*)?$|([^#\n]*))`)
})

func readDotEnv(path string) map[string]string {
	content, _ := fsutil.ReadFile(path) // Gemini CLI passes over one that it cannot read.
	if len(content) == 0 {
		return nil
	}
	variables := map[string]string{}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	for _, line := range dotEnvLine().FindAllStringSubmatch(text, -1) {
		variables[line[1]] = strings.Trim(strings.TrimSpace(cmp.Or(line[2], line[3])), "\"'`")
	}
	return variables
}
