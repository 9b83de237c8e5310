package target

import (
	"os/exec"
	"testing"

	"playbook/internal/machine"
)

func TestRepoMarkIsOneWordInAnyQuoting(t *testing.T) {
	const path = `/a b/it's "$(odd)"`
	word := machine.Machine{Home: "/home/user"}.Shell(path)
	for _, command := range []string{
		`printf %s {repo}/x`,
		`printf %s "{repo}/x"`,
		`printf %s '{repo}/x'`,
		`printf %s "{repo}"/x`,
		`: \" "it's (so)"; printf %s {repo}/x`,
		`printf %s "$(printf %s {repo})/x"`,
		`printf %s "$(: '"')"{repo}/x`,
	} {
		shell := exec.Command("sh", "-c", substitute(command, word))
		shell.Env = []string{}
		if got, err := shell.Output(); err != nil || string(got) != path+"/x" {
			t.Errorf("%s printed %q, %v", command, got, err)
		}
	}
}
