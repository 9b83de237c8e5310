package cli

import (
	"fmt"

	"playbook/internal/fault"
	"playbook/internal/harness"
)

// findingLines words a finding and its fix, with its file as the caller spells it.
func (a *app) findingLines(finding harness.Finding, file string) []string {
	shade := yellow
	if finding.Level == harness.Broken {
		shade = red
	}
	level := a.paint(shade, fmt.Sprintf("%-7s", finding.Level))
	return []string{level + " " + oneLine(describeFinding(finding, file)), "        fix: " + oneLine(finding.Fix)}
}

// describeFinding words a finding as "file:line: text".
func describeFinding(finding harness.Finding, file string) string {
	return fault.New("%s", finding.Text).In(file).At(finding.Line, 0).Error()
}

func countBroken(findings []harness.Finding) (broken int) {
	for _, finding := range findings {
		if finding.Level == harness.Broken {
			broken++
		}
	}
	return broken
}

// tally words findings as "2 broken, 1 warning".
func tally(findings []harness.Finding) string {
	broken := countBroken(findings)
	text := "nothing is broken"
	if broken > 0 {
		text = fmt.Sprintf("%d broken", broken)
	}
	switch warnings := len(findings) - broken; warnings {
	case 0:
		return text
	case 1:
		return text + ", 1 warning"
	default:
		return fmt.Sprintf("%s, %d warnings", text, warnings)
	}
}
