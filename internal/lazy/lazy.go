// Package lazy puts off the compiling of patterns, since work at start-up is paid for on each of an agent's tool calls.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Pattern returns a regular expression that matches any of the alternatives, and is compiled at its first use.
func Pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}
