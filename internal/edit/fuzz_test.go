package edit

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"
)

// roundTrips inserts at key, or displaces what is there. A file or key that is refused is no failure.
func roundTrips(t *testing.T, format Format, text, dotted string, sample uint8) {
	doc, err := Parse(format, []byte(text))
	key, value := path(dotted), sampleValues[int(sample)%len(sampleValues)]
	if err != nil || len(key) == 0 || len(key) > 8 || !utf8.ValidString(dotted) {
		return
	}
	old, err := doc.Get(key)
	if err != nil {
		return
	}
	var created []Key
	var original string
	if old != nil {
		original, err = doc.SetAside(key, json.RawMessage(value))
	} else if created, err = doc.Set(key, json.RawMessage(value)); err != nil && strings.Contains(err.Error(), "has no element") {
		return
	}
	check(t, err)
	doc = parse(t, format, textOf(t, doc))
	holds(t, doc, key, value)
	if old != nil {
		check(t, doc.PutBack(key, original))
	} else {
		check(t, doc.Delete(key))
		pruneAll(t, doc, created)
	}
	same(t, textOf(t, doc), text)
}

func FuzzJSON(f *testing.F) {
	for i, text := range []string{"", "{ }", "\t{\t\r}", "{\n\t\"\": {}\r\r\n}", bom + "{\r\n\t\"a\": {\"b\": [1, {}]}\r\n}", "{\"a\": { // c\n}, /* d */}// e", `{"a":[[],1e3]}`} {
		f.Add(text, "a>b", uint8(i))
		f.Add(text, "a>0>0", uint8(i))
	}
	f.Fuzz(func(t *testing.T, text, key string, sample uint8) {
		if nearDepthLimit(text) {
			return
		}
		opensLikeTheLibrary(t, text)
		for _, format := range []Format{JSON, JSONC, LooseJSON} {
			roundTrips(t, format, text, key, sample)
		}
	})
}

func FuzzTOML(f *testing.F) {
	for i, text := range []string{"", "# c\n[a] # d\r\nb = '''\nx'''", "a.b.c = 1\n[[t]]\n", "a = { b.c = 1, d = {} }\n", "[a.b.c]\n\n[z]\n[a.b]\nd = 07:32:00\n"} {
		f.Add(text, "a>b", uint8(i))
		f.Add(text, "a>x>y", uint8(i))
	}
	f.Fuzz(func(t *testing.T, text, key string, sample uint8) {
		if !nearDepthLimit(text) && !strings.Contains(text, asideMark) {
			decodesLikeTheLibrary(t, text)
			roundTrips(t, TOML, text, key, sample)
		}
	})
}

func nearDepthLimit(text string) bool {
	return strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, ".") > MaxDepth-20
}

func decodesLikeTheLibrary(t failer, text string) {
	want := map[string]any{}
	wantErr := toml.Unmarshal([]byte(text), &want)
	got, err := decodeTOML([]byte(text))
	if (err == nil) != (wantErr == nil) || err == nil && !sameTOML(got, want) {
		t.Fatalf("%q\ngot  %v, %v\nwant %v, %v", text, got, err, want, wantErr)
	}
}

func TestTOMLKeysClashAsInTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{t: t, format: TOML}
		var text string
		for range 2 + w.upTo(3) {
			statement := w.pick("[K]", "[[K]]", "K = 1", "K = {}", "K = [{}]", "K = {a.b = 1, a.c = 2}")
			text += strings.Replace(statement, "K", w.pick("a", "b", "a.b", "b.c", "a.b.c"), 1) + "\n"
		}
		decodesLikeTheLibrary(t, text)
		decodesLikeTheLibrary(t, strings.TrimPrefix(w.file(), bom))
	})
}

func FuzzBlock(f *testing.F) {
	for _, text := range []string{"", bom + "a\r\n", "---\na: b\n---", "- ```sh\n  x\n  ```\n~~~", begin + "\n" + end, "```\n" + end + "\n```\n"} {
		f.Add(text, "rules")
		f.Add("mine\n```\n", text)
	}
	f.Fuzz(func(t *testing.T, text, body string) {
		if _, found, err := (Block{}).Get([]byte(text)); err == nil && !found {
			blockRoundTrips(t, text, body)
		}
	})
}
