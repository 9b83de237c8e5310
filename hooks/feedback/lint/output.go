package lint

import (
	"regexp"
	"strconv"
	"strings"

	"playbook/hooks/internal/code"
)

// parseOutput reads the findings in the output of a declared tool that failed. A finding is a line that gives a line
// number, with the lines around it in its paragraph. In output with no line numbers, each line is a finding.
func parseOutput(output, fileName string) (findings []finding) {
	// As in `a.sh:3`, `a.ts(3,1)`, `a.sh line 3`, `"a.py", line 3`, or `3:1` under the file's name.
	name := regexp.QuoteMeta(strings.ToValidUTF8(fileName, ""))
	position := regexp.MustCompile(`(?:` + name + `(?:[:(] ?|"?[,:]? line )(\d+))|^\s*(\d+):\d+\s`)
	output = code.Plain(output)
	for paragraph := range strings.SplitSeq(output, "\n\n") {
		findings = append(findings, parseParagraph(paragraph, position)...)
	}
	if len(findings) > 0 {
		return findings
	}
	for line := range strings.SplitSeq(output, "\n") {
		if strings.TrimSpace(line) != "" {
			findings = append(findings, finding{problem: line, shown: line})
		}
	}
	if len(findings) > 0 {
		return findings
	}
	const silent = "It failed, and printed nothing."
	return []finding{{problem: silent, shown: silent}}
}

func parseParagraph(paragraph string, position *regexp.Regexp) (findings []finding) {
	lines := strings.Split(paragraph, "\n")
	var starts []int
	for i, line := range lines {
		match := position.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		number, _ := strconv.Atoi(match[1] + match[2]) // only digits match
		// Columns are padded to the widest finding.
		findings = append(findings, finding{line: number, problem: strings.Join(strings.Fields(line), " ")})
		starts = append(starts, i)
	}
	starts = append(starts, len(lines))
	starts[0] = 0 // the first finding also takes the lines above it
	for i := range findings {
		findings[i].shown = strings.Join(lines[starts[i]:starts[i+1]], "\n")
	}
	return findings
}
