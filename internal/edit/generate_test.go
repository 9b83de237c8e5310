package edit

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// writer draws files in the many spellings that people use.
type writer struct {
	t      *rapid.T
	format Format
	names  int
}

func (w *writer) pick(options ...string) string {
	return rapid.SampledFrom(options).Draw(w.t, "pick")
}

func (w *writer) upTo(most int) int { return rapid.IntRange(0, most).Draw(w.t, "count") }

func (w *writer) name() string {
	w.names++
	return fmt.Sprintf("k%d", w.names)
}

func (w *writer) file() string {
	var text string
	switch {
	case w.format == TOML:
		text = w.tomlPairs() + w.tomlTables("", 2)
		if w.upTo(3) == 0 {
			text = strings.TrimSuffix(text, "\n")
		}
	case w.upTo(9) == 9:
		text = w.gap()
	default:
		text = w.gap() + w.container("{", "}", 3) + w.gap()
	}
	return w.pick("", bom) + strings.ReplaceAll(text, "\n", w.pick("\n", "\r\n"))
}

func (w *writer) gap() string {
	gaps := []string{"", " ", "\n", "\n  ", "\n\t", " \n\n    "}
	switch w.format {
	case TOML:
		gaps = append(gaps, " # a, } \n ")
	case JSONC, LooseJSON:
		gaps = append(gaps, " // a, } \n ", "/* \"b\n */", "\n  // c\n")
	}
	return w.pick(gaps...)
}

func (w *writer) container(opening, closing string, depth int) string {
	var items []string
	for range w.upTo(3) {
		head := ""
		switch {
		case opening == "[":
		case w.format == TOML:
			head = w.pick("", "", "d.") + w.name() + w.pick(" = ", "=")
		default:
			head = `"` + w.name() + `"` + w.pick(": ", ":", " : ")
		}
		items = append(items, w.gap()+head+w.value(depth-1)+w.pick("", "", "", " "))
	}
	comma := ""
	if len(items) > 0 && (w.format == LooseJSON || w.format == TOML) {
		comma = w.pick("", ",")
	}
	return opening + strings.Join(items, ",") + comma + w.gap() + closing
}

func (w *writer) value(depth int) string {
	switch kind := w.upTo(3); {
	case depth > 0 && kind == 1:
		return w.container("{", "}", depth)
	case depth > 0 && kind == 2:
		return w.container("[", "]", depth)
	case w.format == TOML:
		return w.pick("1", "0x1f", `"é # \""`, `'c:\'`, "'''\n[x]\n# y\n''''", "\"\"\"\na = \\\"\"\"\"", "1979-05-27T07:32:00+01:00", "nan", "1e3")
	}
	return w.pick("1", "12345678901234567890", "1.50", `"a && b > é // \""`, "null", "true")
}

func (w *writer) tomlPairs() string {
	var text string
	for range w.upTo(4) {
		if w.upTo(2) == 2 {
			text += w.pick("\n", "  \n", "# note\n")
			continue
		}
		text += w.pick("", "  ") + w.pick("", "", "d.", "d . 'e f'.") + w.name() + w.pick(" = ", "=") + w.value(2) + w.pick("\n", " # why\n")
	}
	return text
}

func (w *writer) tomlTables(parent string, depth int) string {
	var text, later string
	for range w.upTo(depth) {
		name := parent + w.name()
		switch w.upTo(4) {
		case 4:
			text += "[[" + name + "]]\n" + w.tomlPairs() + "[[" + name + "]]\n"
		case 3: // only implied
		default:
			text += w.pick("[", " [ ") + name + w.pick("]\n", "] # table\n") + w.tomlPairs()
		}
		if sub := w.tomlTables(name+".", depth-1); w.upTo(2) == 2 {
			later += sub
		} else {
			text += sub
		}
	}
	return text + later
}
