package edit

import (
	"fmt"
	"strings"
	"testing"
)

func largeFile(format Format, size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		if format == TOML {
			fmt.Fprintf(&text, "[projects.\"/home/user/code/project-%d\"]\ntrust_level = \"trusted\"\n\n", i)
		} else {
			fmt.Fprintf(&text, "    \"/home/user/code/project-%d\": {\n      \"trust_level\": \"trusted\"\n    },\n", i)
		}
	}
	if format == TOML {
		return text.String()
	}
	return "{\n  \"projects\": {\n" + text.String() + "    \"last\": {}\n  }\n}\n"
}

func BenchmarkEdit(b *testing.B) {
	for _, format := range []Format{JSON, TOML} {
		for _, load := range []struct{ size, edits int }{{2 << 10, 0}, {1 << 20, 30}, {10 << 20, 30}, {0, 2000}, {0, 20000}} {
			b.Run(fmt.Sprintf("%s/%dKB/%dedits", format, load.size>>10, load.edits), func(b *testing.B) {
				text := largeFile(format, load.size)
				b.ReportAllocs()
				for b.Loop() {
					doc := parse(b, format, text)
					for i := range load.edits {
						_, err := doc.Set(Key{"projects", fmt.Sprint("ours", i), "level"}, Encode(i))
						check(b, err)
					}
					textOf(b, doc)
				}
			})
		}
	}
}
