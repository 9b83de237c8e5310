package markdown

import (
	"slices"
	"testing"
)

// Each line of a case starts with F if it counts as fenced or P if not, and a bar.
type fenceCase struct {
	lines  []string
	closer string
}

func (c fenceCase) split() (lines []string, fenced []bool) {
	for _, line := range c.lines {
		lines = append(lines, line[len("F|"):])
		fenced = append(fenced, line[0] == 'F')
	}
	return lines, fenced
}

func TestFences(t *testing.T) {
	for name, c := range map[string]fenceCase{
		"a fence":                {lines: []string{"P|text", "F|```go", "F|~~~", "F|```", "P|text"}},
		"after an HTML tag":      {lines: []string{"P|<example>", "F|```", "F|code", "F|```", "P|</example>"}},
		"indented too far":       {lines: []string{"F|      ```", "F|code", "F|  ```", "P|text"}},
		"a span is no fence":     {lines: []string{"P|```a``` b"}},
		"a quote ends its fence": {lines: []string{"F|> ```", "F|> code", "P|text"}},
		"an item ends its fence": {lines: []string{"F|- ```", "F|unindented code", "P|- text"}},
		"so does a paragraph":    {lines: []string{"F|- ```", "F|", "P|text"}},
		"left open":              {[]string{"F|````", "F|```"}, "````"},
		"left open in an item":   {[]string{"F|1. ~~~", "F|   code"}, "   ~~~"},
	} {
		lines, want := c.split()
		var fences Fences
		var got []bool
		for _, line := range lines {
			got = append(got, fences.Next(line))
		}
		if !slices.Equal(got, want) || fences.Closer() != c.closer {
			t.Errorf("%s: got %v and the closer %q", name, got, fences.Closer())
		}
	}
}

func TestInClosedFences(t *testing.T) {
	for name, c := range map[string]fenceCase{
		"a fence":                    {lines: []string{"P|```go\r\n", "F|~~~\r\n", "F|```` \r\n", "P|text"}},
		"on an item's line":          {lines: []string{"P|1. ```", "F|code", "F|   ```", "P|text"}},
		"past the fourth column":     {lines: []string{"P|    ```", "P|10. ```", "P|\t```", "P|> ```"}},
		"only a bare line closes":    {lines: []string{"P|```", "F|```go", "F|- ```", "F|    ```", "F|```"}},
		"an open one hides nothing":  {[]string{"P|- ````", "P|text", "P|```", "F|code", "F|```"}, "  ````"},
		"the first open one is told": {[]string{"P|~~~", "P|```"}, "~~~"},
	} {
		lines, want := c.split()
		if got, closer := InClosedFences(lines); !slices.Equal(got, want) || closer != c.closer {
			t.Errorf("%s: got %v and the closer %q", name, got, closer)
		}
	}
}
