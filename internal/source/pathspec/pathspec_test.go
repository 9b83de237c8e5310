package pathspec

import "testing"

func TestWhatACommandNames(t *testing.T) {
	const file = "docs/set up/a.md"
	for command, names := range map[string]bool{
		`sh "{repo}/docs/set up/a.md" --fast`:   true,
		`sh {repo}/docs/set\ up/a.md`:           true,
		`sh '{repo}'/hooks/../DOCS/*/a.md`:      true,
		`pwsh "{repo}\docs\set up\a.md"`:        true,
		`run-parts {repo}/docs`:                 true,
		`sh {repo}/docs/**/*.md`:                true,
		`sh {repo}/docs/${TOPIC}/{a,b}.md`:      true,
		`cd {repo}/hooks && sh ../docs/*/a.md`:  true,
		`R={repo}; sh $R/docs/*/a.md`:           true,
		`sh {repo}/hooks/run.sh "$@" $FILE`:     false,
		`server --root {repo} --also {repo}/`:   false,
		`sh {repo}/docs/b.md`:                   false,
		`sh docs/*/a.md`:                        false,
		`cd {repo} && sh /docs/*/a.md $SCRIPTS`: false,
	} {
		if patterns := After("{repo}", command); AnyCovers(patterns, file) != names {
			t.Errorf("%s: want %v, got %q", command, names, patterns)
		}
	}
}
