package edit

import (
	"encoding/json"
	"strings"
	"testing"

	"playbook/internal/fault"
)

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || fault.From(err).Hint == "" {
		t.Errorf("got error %v, want %q and a hint", err, want)
	}
}

func TestBadFilesAreRefusedWithPlaceAndCause(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{JSON, "{\n  \"é\": 1,\n}", "2:9: trailing comma"},
		{JSONC, "{\"a\": [1, // c\n]}", "1:9: trailing comma"},
		{JSON, bom + "{} // c", "1:4: comment"},
		{JSON, "{\n\"a\": [1", "2:8: truncated"},
		{JSON, "{\n\"a\": \"secret", "2:13: truncated"},
		{JSONC, "/* c", "truncated"},
		{JSON, "{\n\"é\": secret}", "2:6: not a JSON value"},
		{JSON, `{"a": "secret\q"}`, "1:7: a string with a bad escape"},
		{JSON, "{\"hooks\": {},\n \"hooks\": {}}", "2:2: duplicate key hooks"},
		{JSON, `{"hooks": []}`, "1:11: hooks is an array, where an object is needed"},
		{JSON, `{"hooks": null}`, "1:11: hooks is null, where an object is needed"},
		{JSON, "\n[]", "2:1: the top level is an array"},
		{JSON, "\xff\xfe{\x00}\x00", "UTF-16"},
		{JSON, "{\x00}\x00", "UTF-16"},
		{JSON, strings.Repeat("[", 1<<20), "1:201: nested deeper"},
		{JSON, `{"a":[` + strings.Repeat("1,", MaxValues) + "1]}", "limit of 2000000 values"},
		{JSON, strings.Repeat(" ", MaxSize+1), "limit of 64 MB"},
		{TOML, "a = " + strings.Repeat("[", 1<<20), "nested deeper"},
		{TOML, strings.Repeat("a.", 1<<20) + "a = 1", "nested deeper"},
		{TOML, "a = {" + strings.Repeat("a.", 1<<20) + "a = 1}", "nested deeper"},
		{TOML, "a = 1\n'é' = ?", "2:7: "},
		{TOML, "a = 1\na = 2\n", "2:1: "},
		{TOML, "[a]\n[a]\n", "2:2: "},
		{TOML, "\nhooks = 1\n", "2:1: hooks is a number, where a table is needed"},
		{TOML, "\n[[hooks]]\n", "2:1: hooks is an array, where a table is needed"},
	} {
		doc, err := Parse(c.format, []byte(c.text))
		if err == nil {
			_, err = doc.Set(path("hooks>Stop"), Encode(1))
		}
		if refused(t, err, c.want); err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("the error quotes a value: %v", err)
		}
	}
}

func TestTOMLRefusesWhatItCannotHold(t *testing.T) {
	for _, value := range []string{`null`, `{"a":[null]}`, `12345678901234567890`} {
		doc := parse(t, TOML, "a = 1\n")
		_, err := doc.Set(path("b"), json.RawMessage(value))
		refused(t, err, "TOML cannot hold")
		same(t, textOf(t, doc), "a = 1\n")
	}
}

func TestGet(t *testing.T) {
	for _, c := range []struct {
		format          Format
		text, key, want string
	}{
		{JSON, " ", "", ""},
		{JSON, `{"x":1,"x":2,"\u0061": [0, {"b": 12345678901234567890}]}`, "a>1>b", "12345678901234567890"},
		{JSON, `{"a":[0]}`, "a>1>b", ""},
		{LooseJSON, "{\"a\": [1, // c\n \"<\",]}", "a", `[1,"<"]`},
		{TOML, "# c\n", "", ""},
		{TOML, "s.a.n = 9007199254740993\n[s.b.env]\nK = '<'\n[s.c]\nd = 1979-05-27", "s", `{"a":{"n":9007199254740993},"b":{"env":{"K":"<"}},"c":{"d":"1979-05-27"}}`},
	} {
		got, err := parse(t, c.format, c.text).Get(path(c.key))
		check(t, err)
		same(t, string(got), c.want)
	}
}

func TestAppendCreatesTheArray(t *testing.T) {
	doc := parse(t, JSON, `{"a": 1}`)
	created, err := doc.Append(path("hooks>Stop"), Encode("x"))
	check(t, err)
	same(t, string(Encode(created)), `[["hooks"],["hooks","Stop"]]`)
	_, err = doc.Append(path("hooks>Stop"), Encode("y"))
	check(t, err)
	same(t, textOf(t, doc), `{"a": 1, "hooks": {"Stop": ["x", "y"]}}`)
	_, err = doc.Append(path("a"), Encode("y"))
	refused(t, err, "1:7: a is a number, where an array is needed")
}

func TestRemovalAfterOthersChangedTheFile(t *testing.T) {
	for _, c := range []struct {
		name            string
		format          Format
		text, key, want string
	}{
		{"comment beside ours", JSONC, "{\n  \"a\": 1,\n  \"x\": 2 // mine\n}", "x", "{\n  \"a\": 1\n  // mine\n}"},
		{"ours moved first", JSON, `{"x": 2, "a": 1}`, "x", `{"a": 1}`},
		{"comment keeps a container", JSONC, `{"s": {/* mine */ "x": 2}}`, "s>x", `{"s": {/* mine */}}`},
		{"table appended", TOML, "a = 1\n\n[s.x]\nk = 1\n\n# theirs\n[p]\n", "s>x", "a = 1\n\n# theirs\n[p]\n"},
		{"respelled with sub-tables", TOML, "[s.x]\nk = 1\n\n[p]\n\n[s.x.env]\nK = 'v'\n", "s>x", "[p]\n"},
		{"respelled inline", TOML, "s = { x = { k = 1 }, y = 2 }\n", "s>x", "s = { y = 2 }\n"},
		{"respelled dotted", TOML, "[s]\nx.k = 1\ny = 2\nx.l = 1\n", "s>x", "[s]\ny = 2\n"},
		{"comments in ours", TOML, "a = 1\n\n[s.x] # one\n# two\nk = [ # three\n]\n", "s>x", "a = 1\n\n# one\n# two\n# three\n"},
		{"comment keeps a table", TOML, "[s] # mine\nx = 1\n", "s>x", "[s] # mine\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc := parse(t, c.format, c.text)
			check(t, doc.Delete(path(c.key)))
			pruneAll(t, doc, []Key{{"s"}})
			same(t, textOf(t, doc), c.want)
		})
	}
}

func TestPutBackAddsAKeyThatHasGone(t *testing.T) {
	for _, c := range []struct {
		format                Format
		text, rewritten, want string
	}{
		{JSON, `{"s": {"x": [ 1.50 ]}}`, `{"a": 1}`, `{"a": 1, "s": {"x": [ 1.50 ]}}`},
		{TOML, "s.x = 0x1f\n", "a = 1\n", "a = 1\n\n[s]\nx = 0x1f\n"},
		{TOML, "[s.x]\nk = 'v'\n[s.x.env]\nd = 1979-05-27\n", "[s.x]\nours = 1\n", "[s]\nx = {env = {d = 1979-05-27}, k = 'v'}\n"},
	} {
		original, err := parse(t, c.format, c.text).SetAside(path("s>x"), json.RawMessage(`{"ours":1}`))
		check(t, err)
		doc := parse(t, c.format, c.rewritten)
		check(t, doc.PutBack(path("s>x"), original))
		same(t, textOf(t, doc), c.want)
	}
}

func TestPutBackLeavesAKeyInTheTableThatTheUserPutItIn(t *testing.T) {
	doc := parse(t, TOML, "[a]\n[x]\nk = 1 # mine\n[b]\n")
	original, err := doc.SetAside(path("x"), json.RawMessage(`{"ours":1}`))
	check(t, err)
	doc = parse(t, TOML, strings.Replace(textOf(t, doc), "[b]", "added = 2\n[b]", 1))
	check(t, doc.PutBack(path("x"), original))
	same(t, textOf(t, doc), "x = {k = 1}\n[a]\n# mine\nadded = 2\n[b]\n")
}

func TestCanonical(t *testing.T) {
	for text, want := range map[string]string{
		` { "b": [ ], "a": {"\u003c":"\u2028,"}, "c": [null, true] }`: "{\"a\":{\"<\":\"\u2028,\"},\"b\":[],\"c\":[null,true]}",
		`[120, 120.0, 1.2E+2, 12000e-2]`:                              `[120,120,120,120]`,
		`[-0.0, 0.50, -5e-3, 12.5]`:                                   `[0,0.5,-0.005,12.5]`,
		`[12345678901234567891, 10e999999999]`:                        `[12345678901234567891,1e1000000000]`,
	} {
		same(t, string(Canonical(json.RawMessage(text))), want)
	}
	same(t, string(Encode([]string{"a && b > c"})), `["a && b > c"]`)
}

func TestDocumentsOfOneTextAreIndependent(t *testing.T) {
	const text = "[a]\nb = 1\nc = 2\n"
	edited, other := parse(t, TOML, text), parse(t, TOML, text)
	_, err := edited.Set(path("a>b"), Encode(3))
	check(t, err)
	check(t, edited.Delete(path("a>c")))
	holds(t, edited, path("a"), `{"b":3}`)
	holds(t, other, path("a"), `{"b":1,"c":2}`)
	holds(t, parse(t, TOML, text), path("a"), `{"b":1,"c":2}`)
}
