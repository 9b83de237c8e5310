package fsutil

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark that some editors put at the start of a UTF-8 file.
const BOM = "\ufeff"

// Text turns a file's bytes into UTF-8 with LF endings and no byte order mark.
func Text(raw []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return append([]byte{}, withLF(text)...) // never nil, which callers take for a missing file
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// CutBOM is for those who write a file back as it was, or who check it for a harness that cannot read the mark.
func CutBOM(raw []byte) (rest []byte, found bool) { return bytes.CutPrefix(raw, []byte(BOM)) }

// IsUTF16 reports whether a file starts with the byte order mark of UTF-16.
func IsUTF16(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte("\xff\xfe")) || bytes.HasPrefix(raw, []byte("\xfe\xff"))
}
