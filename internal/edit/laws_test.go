package edit

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// These are defaults: the command line is read later.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var sampleValues = []string{`1`, `"<é> \" # //"`, `[]`, `{}`, `{"z":[1,{"y":true}],"a b":{"c":"\n"}}`}

// contents lists the keys of a document by what they hold.
type contents struct{ all, objects, arrays []Key }

func contentsOf(t failer, format Format, doc Document) contents {
	root, err := doc.Get(nil)
	check(t, err)
	var decoded any = map[string]any{}
	if root != nil {
		decoder := json.NewDecoder(bytes.NewReader(root))
		decoder.UseNumber()
		check(t, decoder.Decode(&decoded))
	}
	var found contents
	found.walk(format, nil, decoded)
	return found
}

func (c *contents) walk(format Format, key Key, value any) {
	if key != nil {
		c.all = append(c.all, key)
	}
	switch value := value.(type) {
	case map[string]any:
		c.objects = append(c.objects, key)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			c.walk(format, slices.Concat(key, Key{name}), value[name])
		}
	case []any:
		if format == TOML {
			return
		}
		c.arrays = append(c.arrays, key)
		for i, element := range value {
			c.walk(format, slices.Concat(key, Key{strconv.Itoa(i)}), element)
		}
	}
}

func forEachFormat(t *testing.T, law func(w *writer, text string, doc Document)) {
	for _, format := range []Format{JSON, JSONC, LooseJSON, TOML} {
		t.Run(string(format), rapid.MakeCheck(func(t *rapid.T) {
			w := &writer{t: t, format: format}
			text := w.file()
			t.Logf("file: %q", text)
			law(w, text, parse(t, format, text))
		}))
	}
}

func (w *writer) key(from []Key) Key { return rapid.SampledFrom(from).Draw(w.t, "key") }

func (w *writer) maybeReparse(doc Document) Document {
	text := textOf(w.t, doc)
	w.t.Logf("now: %q", text)
	if w.upTo(1) == 1 {
		return parse(w.t, w.format, text)
	}
	return doc
}

func isSubsequence(part, whole string) bool {
	for i := range len(part) {
		at := strings.IndexByte(whole, part[i])
		if at < 0 {
			return false
		}
		whole = whole[at+1:]
	}
	return true
}

// insert adds a value somewhere, and returns the step that takes it out again.
func (w *writer) insert(doc Document, in contents, number int) (created []Key, undo func(Document)) {
	if len(in.arrays) > 0 && w.upTo(2) == 2 {
		key, value := w.key(in.arrays), Encode([]int{-number - 1})
		created, err := doc.Append(key, value)
		check(w.t, err)
		return created, func(doc Document) {
			elements, err := doc.Elements(key)
			check(w.t, err)
			at := slices.IndexFunc(elements, func(element json.RawMessage) bool { return bytes.Equal(element, value) })
			check(w.t, doc.Delete(slices.Concat(key, Key{strconv.Itoa(at)})))
		}
	}
	key := slices.Concat(w.key(in.objects), path(w.pick("", "new", "new>/x.y")), Key{fmt.Sprint("ours", number)})
	value := w.pick(sampleValues...)
	created, err := doc.Set(key, json.RawMessage(value))
	check(w.t, err)
	return created, func(doc Document) {
		holds(w.t, doc, key, value)
		check(w.t, doc.Delete(key))
	}
}

func TestInsertionsOnlyAddBytesAndComeOutInAnyOrder(t *testing.T) {
	forEachFormat(t, func(w *writer, text string, doc Document) {
		in := contentsOf(w.t, w.format, doc)
		var created []Key
		var undos []func(Document)
		for number := range 1 + w.upTo(4) {
			containers, undo := w.insert(doc, in, number)
			created, undos = append(created, containers...), append(undos, undo)
			doc = w.maybeReparse(doc)
		}
		if edited := textOf(w.t, doc); !isSubsequence(text, edited) {
			w.t.Fatalf("bytes were lost: %q", edited)
		}
		for _, undo := range rapid.Permutation(undos).Draw(w.t, "order") {
			undo(doc)
			doc = w.maybeReparse(doc)
		}
		pruneAll(w.t, doc, created)
		same(w.t, textOf(w.t, doc), text)
	})
}

func TestPutBackUndoesDisplace(t *testing.T) {
	forEachFormat(t, func(w *writer, text string, doc Document) {
		in := contentsOf(w.t, w.format, doc)
		if len(in.all) == 0 {
			return
		}
		key, value := w.key(in.all), w.pick(sampleValues...)
		original, err := doc.SetAside(key, json.RawMessage(value))
		check(w.t, err)
		created, undo := w.insert(doc, contents{objects: []Key{nil}}, 0)
		doc = w.maybeReparse(doc)
		holds(w.t, doc, key, value)
		steps := []func(Document){undo, func(doc Document) { check(w.t, doc.PutBack(key, original)) }}
		for _, step := range rapid.Permutation(steps).Draw(w.t, "order") {
			step(doc)
			doc = w.maybeReparse(doc)
		}
		pruneAll(w.t, doc, created)
		same(w.t, textOf(w.t, doc), text)
	})
}

func TestChangingAUsersValueKeepsCommentsAndOtherValues(t *testing.T) {
	forEachFormat(t, func(w *writer, text string, doc Document) {
		in := contentsOf(w.t, w.format, doc)
		if len(in.all) == 0 {
			return
		}
		key, before := w.key(in.all), parse(w.t, w.format, text)
		if w.upTo(1) == 0 {
			check(w.t, doc.Delete(key))
		} else {
			_, err := doc.Set(key, json.RawMessage(w.pick(sampleValues...)))
			check(w.t, err)
		}
		edited := textOf(w.t, doc)
		comments := func(text string) string {
			return strings.Join(slices.Sorted(slices.Values(w.format.comments(text))), "|")
		}
		same(w.t, comments(edited), comments(text))
		if parent := key[:len(key)-1]; slices.ContainsFunc(in.arrays, func(array Key) bool { return slices.Equal(array, parent) }) {
			key = parent // later elements move up
		}
		after := parse(w.t, w.format, edited)
		for _, other := range in.all {
			if !HasPrefix(other, key) && !HasPrefix(key, other) {
				want, err := before.Get(other)
				check(w.t, err)
				holds(w.t, after, other, string(want))
			}
		}
	})
}
