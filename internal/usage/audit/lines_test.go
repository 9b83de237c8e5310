package audit

import (
	"bufio"
	"encoding/json"
	"io"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func shortened(t interface{ Fatalf(string, ...any) }, text string, bufferSize int) (values []string) {
	_, _ = eachLine(bufio.NewReaderSize(strings.NewReader(text), bufferSize), func(line []byte) {
		if err := json.Unmarshal(line, &values); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
	})
	return values
}

func TestShorteningKeepsJSONAndEquality(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{`\\`, `\"`, `\n`, `\u00e9`, "é", "a"}), 0, 40).Draw(t, "pieces")
		text := strings.Repeat("a", rapid.IntRange(maxStringBytes-40, maxStringBytes).Draw(t, "padding")) + strings.Join(pieces, "")
		got := shortened(t, `["`+text+`","`+text+`","`+text+`b","last\\"]`, rapid.IntRange(16, 200).Draw(t, "buffer"))
		if len(got) != 4 || got[0] != got[1] || got[0] == got[2] || got[3] != `last\` {
			t.Fatalf("got %q", got)
		}
	})
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestHugeLinesTakeLittleMemory(t *testing.T) {
	const huge = 64 << 20
	in := io.MultiReader(strings.NewReader(`["`), io.LimitReader(endless('a'), huge), strings.NewReader("\"]\n"), io.LimitReader(endless(0), huge), strings.NewReader("\n[]"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	valid := 0
	dropped, err := eachLine(bufio.NewReader(in), func(line []byte) {
		if json.Valid(line) {
			valid++
		}
	})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; valid != 2 || dropped != 1 || err != nil || allocated > huge/2 {
		t.Errorf("%d valid, %d dropped, error %v, %d bytes allocated", valid, dropped, err, allocated)
	}
}
