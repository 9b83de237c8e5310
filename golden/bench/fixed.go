package main

import (
	"os"
	"path/filepath"
	"strings"
)

const standInBB = `#!/bin/sh
sweep='{"id": "auto_1", "projectId": "proj_1", "name": "playbook: factory-sweep", "enabled": true}'
case "$1 $2" in
"project list") echo '[{"id": "proj_1", "name": "Shop"}]' ;;
"automation list") if [ -s "$0.made" ]; then echo "[$sweep]"; else echo '[]'; fi ;;
"automation delete") : >"$0.made"; echo '{}' ;;
*) echo yes >"$0.made"; echo "$sweep" ;;
esac
`

func (b *bench) fixed() {
	t := table{
		bench: b, columns: []string{"playbook", "empty"}, ratios: []ratio{{0, 1}},
		note: "The starter is installed, and a shell script stands in for bb. The last column is an empty Go program.",
	}
	w := b.newWorld("fixed").installStarter(b.projectOf(projectSizes[0]))
	row := func(name string, p probe) {
		t.row(name, func(i int) probe { return []probe{p, {world: w, args: []string{b.program("empty")}}}[i] })
	}
	for _, line := range []string{
		"version", "help", "completion bash", "schema", "sync", "status", "list",
		"guard list", "guard off git", "guard on git",
	} {
		row("`"+line+"`", w.playbook(strings.Fields(line)...))
	}
	row("completing a profile", w.playbook("__complete", "install", "").printing("personal"))
	dir, vacate := w.vacant()
	row("`init`", w.playbook("init", dir).after(vacate))

	automation := func(args ...string) probe { return w.playbook(append([]string{"automation"}, args...)...) }
	w.path = filepath.Dir(write(filepath.Join(w.root, "bin/bb"), standInBB)) + ":" + w.path
	check(os.Chmod(filepath.Join(w.root, "bin/bb"), 0o755))
	add := automation("add", "--project", "Shop", "--model", "sonnet", "--timezone", "UTC")
	remove := automation("remove", "--project", "Shop")
	row("`automation add`", add.printing("^Added").after(remove.step))
	row("`automation list`", automation("list").printing("(?m)^factory-sweep").after(add.step))
	row("`automation remove`", remove.printing("^Removed").after(add.step))
}
