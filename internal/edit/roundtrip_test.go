package edit

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func path(dotted string) Key { return strings.Fields(strings.ReplaceAll(dotted, ">", " ")) }

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func parse(t failer, format Format, text string) Document {
	t.Helper()
	doc, err := Parse(format, []byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return doc
}

func textOf(t failer, doc Document) string {
	t.Helper()
	out, err := doc.Bytes()
	check(t, err)
	return string(out)
}

func same(t failer, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

func holds(t failer, doc Document, key Key, want string) {
	t.Helper()
	got, err := doc.Get(key)
	check(t, err)
	same(t, string(Canonical(got)), string(Canonical(json.RawMessage(want))))
}

func pruneAll(t failer, doc Document, created []Key) {
	t.Helper()
	created = slices.Clone(created)
	slices.SortStableFunc(created, func(a, b Key) int { return len(b) - len(a) })
	for _, key := range created {
		_, err := doc.Prune(key)
		check(t, err)
	}
}

func TestSetFollowsTheFileAndComesOutAgain(t *testing.T) {
	for _, c := range []struct {
		name                     string
		format                   Format
		before, key, value, want string
	}{
		{"new file", JSON, "", "env>A", `{"z":1,"a":"<&>é"}`, "{\n  \"env\": {\n    \"A\": {\n      \"z\": 1,\n      \"a\": \"<&>é\"\n    }\n  }\n}\n"},
		{"blank", JSON, bom + " \r\n", "a", `1`, bom + "{\r\n  \"a\": 1\r\n}\r\n \r\n"},
		{"empty object", JSON, "{}", "a", `1`, "{\n  \"a\": 1\n}"},
		{"spaced object", JSON, "{ }\n", "a", `1`, "{\n  \"a\": 1 \n}\n"},
		{"broken object", JSON, "{\n}\n", "a", `1`, "{\n  \"a\": 1\n\n}\n"},
		{"compact", JSON, `{"n":12345678901234567890}`, "a>b", `[1, 2]`, `{"n":12345678901234567890,"a":{"b":[1,2]}}`},
		{"one line", JSON, `{ "n": 1 }`, "a>b", `[1,"x,\n"]`, `{ "n": 1, "a": {"b": [1, "x,\n"]} }`},
		{"tabs", JSON, "{\r\n\t\"a\": {}\r\n}", "a>b", `[1]`, "{\r\n\t\"a\": {\r\n\t\t\"b\": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}"},
		{"into an array", JSON, "{\n    \"a\": [{\"x\": 1}]\n}", "a>0>y", `2`, "{\n    \"a\": [{\"x\": 1, \"y\": 2}]\n}"},
		{"comment stays on its line", JSONC, "{\n  \"a\": 1 // one\n}// end", "b", `2`, "{\n  \"a\": 1, // one\n  \"b\": 2\n}// end"},
		{"only a comment", JSONC, "// none", "b", `2`, "{\n  \"b\": 2\n}\n// none"},
		{"trailing comma", LooseJSON, "{\n  \"a\": 1,\n}", "b", `2`, "{\n  \"a\": 1,\n  \"b\": 2,\n}"},
		{"new TOML", TOML, "", "s>x", `{"z":"a\u007f","env":{"K":"v"},"args":[1.5,true]}`, "[s.x]\nz = \"a\\u007f\"\nenv = { K = \"v\" }\nargs = [1.5, true]\n"},
		{"header", TOML, "[a] # c\r\n  x = 1 # d\r\n\r\n# b\r\n[b]", "a>y", `2`, "[a] # c\r\n  x = 1 # d\r\n  y = 2\r\n\r\n# b\r\n[b]"},
		{"no final newline", TOML, bom + "x = 1", "a>y", `2`, bom + "x = 1\n\n[a]\ny = 2"},
		{"top level", TOML, "# file\n\n[a]\n", "y", `2`, "# file\ny = 2\n\n[a]\n"},
		{"implicit", TOML, "[a.b]\n", "a>y", `2`, "[a.b]\n\n[a]\ny = 2\n"},
		{"dotted", TOML, "a.x = 1\nz = '''\n[a]\n'''\n", "a>y", `2`, "a.x = 1\na.y = 2\nz = '''\n[a]\n'''\n"},
		{"inline", TOML, "a = { b = { x = 1 } } # c\n", "a>b>y", `2`, "a = { b = { x = 1, y = 2 } } # c\n"},
		{"empty inline", TOML, "a = {}\n", "a>b>y", `2`, "a = {b.y = 2}\n"},
		{"quoted", TOML, "[[t]]\nx = 1\n", "hooks>state>/a/b.json:x:0:0>h", `"s"`, "[[t]]\nx = 1\n\n[hooks.state.\"/a/b.json:x:0:0\"]\nh = \"s\"\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc := parse(t, c.format, c.before)
			created, err := doc.Set(path(c.key), json.RawMessage(c.value))
			check(t, err)
			same(t, textOf(t, doc), c.want)
			for _, doc := range []Document{doc, parse(t, c.format, c.want)} {
				holds(t, doc, path(c.key), c.value)
				check(t, doc.Delete(path(c.key)))
				pruneAll(t, doc, created)
				same(t, textOf(t, doc), c.before)
			}
		})
	}
}
