package lint

import (
	"regexp"
	"strconv"
)

type gofmt struct{}

// check reports syntax errors.
func (gofmt) check(r *runner, text string) (findings []finding, err error) {
	output, err := r.run(text)
	if err != nil || !output.Failed {
		return nil, err
	}
	syntaxError := regexp.MustCompile(`(?m)^<standard input>:(\d+):\d+: (.*)$`)
	for _, match := range syntaxError.FindAllStringSubmatch(output.Stderr, -1) {
		line, _ := strconv.Atoi(match[1]) // only digits match
		f := newFinding(line, "", match[2], "")
		f.fatal = true
		findings = append(findings, f)
	}
	if len(findings) == 0 {
		return nil, failure(output)
	}
	return findings, nil
}

func (gofmt) format(r *runner, text string) (string, error) { return r.filter(text) }

func (gofmt) fix(_ *runner, text string) (string, error) { return text, nil }
