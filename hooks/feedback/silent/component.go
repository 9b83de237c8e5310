package silent

import "strings"

// scanComponent scans the script elements of a single-file component. They begin a line, unlike one that the markup quotes.
func scanComponent(m *masker) []Site {
	scripts := []byte(m.text)
	blank := func(from, to int) {
		for i := from; i < to; i++ {
			if scripts[i] != '\n' {
				scripts[i] = ' '
			}
		}
	}
	done, padded := 0, "\n"+m.text
	for {
		tag := strings.Index(padded[done:], "\n<script")
		if tag < 0 {
			break
		}
		start := done + tag + strings.IndexByte(m.text[done+tag:], '>') + 1
		length := strings.Index(m.text[start:], "</script>")
		if length < 0 {
			break
		}
		blank(done, start)
		done = start + length
	}
	blank(done, len(scripts))
	*m = *newMasker(string(scripts))
	return scanJavaScript(m)
}
