package silent

import "strings"

// maskComponent blanks all of a Vue or Svelte file but its script elements, and masks those as JavaScript.
// Such an element begins a line, unlike one that the markup quotes.
func maskComponent(m *masker) {
	lines := "\n" + m.text // an offset in it is that of the next byte in the text
	markupStart := 0
	for {
		tag := strings.Index(lines[markupStart:], "\n<script")
		if tag < 0 {
			break
		}
		scriptStart := offsetAfter(m.text, markupStart+tag, ">")
		script, _, closed := strings.Cut(m.text[scriptStart:], "</script>")
		if !closed {
			break
		}
		m.blankLines(markupStart, scriptStart)
		markupStart = scriptStart + len(script)
	}
	m.blankLines(markupStart, len(m.text))
	m.text = string(m.code)
	maskJavaScript(m)
}

// blankLines fills with spaces, but keeps the line breaks.
func (m *masker) blankLines(from, to int) {
	for i := from; i < to; i++ {
		if m.code[i] != '\n' {
			m.code[i] = ' '
		}
	}
}
