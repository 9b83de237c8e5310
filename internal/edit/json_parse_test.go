package edit

import (
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

// opensLikeTheLibrary opens every container, and requires that each value lies where hujson finds it.
func opensLikeTheLibrary(t failer, text string) {
	root, err := parseValue(text, []byte(text))
	parsed, wantErr := hujson.Parse([]byte(text + "\n"))
	if (err == nil) != (wantErr == nil) {
		t.Fatalf("%q: got %v, want %v", text, err, wantErr)
	}
	if err != nil {
		return
	}
	var compare func(got *node, want hujson.Value)
	compare = func(got *node, want hujson.Value) {
		var values []hujson.Value
		switch container := want.Value.(type) {
		case *hujson.Object:
			for _, member := range container.Members {
				values = append(values, member.Value)
			}
		case *hujson.Array:
			values = container.Elements
		}
		if _, isLiteral := want.Value.(hujson.Literal); !isLiteral && len(got.open().items) != len(values) || got.offset != want.StartOffset {
			t.Fatalf("%q: the value at %d is misread", text, want.StartOffset)
		}
		for i, value := range values {
			compare(&got.list.items[i].value, value)
		}
		same(t, got.String(), text[want.StartOffset:want.EndOffset])
	}
	compare(&root, parsed)
}

func TestJSONOpensAsInTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { opensLikeTheLibrary(t, (&writer{t: t, format: LooseJSON}).file()) })
}
