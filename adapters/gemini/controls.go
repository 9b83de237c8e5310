package gemini

import (
	"strings"

	"playbook/hooks"
)

func controls() hooks.Controls {
	return hooks.Controls{
		Settings:  []string{"settings.json"},
		Programs:  "gemini gemini-cli",
		Generated: []string{"policies/playbook.toml"},
		Switches: func(_, text string) (count int) {
			for _, rest := range strings.Split(text, `"hooksConfig":{`)[1:] {
				rest = strings.ReplaceAll(rest, "}/", "") // A project's entry has braces of its own.
				object, _, _ := strings.Cut(rest, "}")
				count += strings.Count(object, `"enabled":false`) + strings.Count(object, "hookgemini")
			}
			return count
		},
	}
}
