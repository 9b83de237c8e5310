package lint

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"playbook/hooks/internal/code"
)

const biomeConfigurations = "biome.json biome.jsonc .biome.json .biome.jsonc"

type biome struct{}

// check needs a file, since biome reports nothing on standard input. It asks for GitHub's format, since biome's JSON
// changes between releases.
func (biome) check(r *runner, text string) (findings []finding, err error) {
	path, remove, err := r.onDisk(text)
	if err != nil {
		return nil, err
	}
	defer remove()
	args := []string{"check", "--formatter-enabled=false", "--reporter=github", "--max-diagnostics=none", path}
	isCopy := path != r.file.Path
	if !isCopy {
		args = append(args, "--no-errors-on-unmatched", "--files-ignore-unknown=true")
	}
	output, err := r.run("", append(args, "--colors=off")...)
	if err != nil {
		return nil, err
	}
	annotation := regexp.MustCompile(`(?m)^::\w+ title=([^,]*),file=.*?,line=(\d+),.*?::(.*)$`)
	for _, match := range annotation.FindAllStringSubmatch(output.Stdout, -1) {
		line, _ := strconv.Atoi(match[2]) // only digits match
		message, err := url.PathUnescape(match[3])
		if err != nil {
			message = match[3]
		}
		f := newFinding(line, match[1], message, "")
		f.fatal = match[1] == "parse"
		findings = append(findings, f)
	}
	switch {
	case !output.Failed || len(findings) > 0:
		return findings, nil
	case isCopy: // the configuration includes the file by its name, which the copy lacks
		return []finding{{fatal: true}}, nil
	}
	return nil, failure(output)
}

func (biome) format(r *runner, text string) (string, error) {
	if !usesBiomeFormat(r) {
		return text, nil
	}
	return filterWithBiome(r, text, "format")
}

// usesBiomeFormat looks for more than a configuration, since the formatter is on even in one that only lists rules.
// Where the configuration turns it off, biome itself refuses.
func usesBiomeFormat(r *runner) bool {
	configures := func(name string) bool {
		text, _ := code.Read(filepath.Join(r.dir, name)) // only one of them exists
		return strings.Contains(text, `"formatter"`)
	}
	return slices.ContainsFunc(strings.Fields(biomeConfigurations), configures) ||
		projectRuns(r.file.Change, "biome format", "biome check", "biome ci", "biome-format", "biome-check", "biome-ci")
}

func (biome) fix(r *runner, text string) (string, error) {
	return filterWithBiome(r, text, "check", "--write", "--formatter-enabled=false")
}

// filterWithBiome refuses a result in which characters beyond ASCII have changed.
// Biome 1 prints ✔ as √, and cuts emoji short.
func filterWithBiome(r *runner, text string, args ...string) (string, error) {
	result, err := r.filter(text, append(args, "--stdin-file-path="+r.file.Path)...)
	dropASCII := func(c rune) rune {
		if c <= unicode.MaxASCII {
			return -1
		}
		return c
	}
	if strings.Map(dropASCII, result) != strings.Map(dropASCII, text) {
		return "", err
	}
	return result, err
}
