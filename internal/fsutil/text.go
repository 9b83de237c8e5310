package fsutil

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark that some editors put at the start of a UTF-8 file.
const BOM = "\ufeff"

// Text turns a file's bytes into UTF-8 with LF endings and no byte order mark.
func Text(raw []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return append([]byte{}, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))...)
}

// CutBOM is for those who write a file back as it was, or who check it for a harness that cannot read the mark.
func CutBOM(raw []byte) (rest []byte, found bool) { return bytes.CutPrefix(raw, []byte(BOM)) }

// IsUTF16 reports whether a file starts with the byte order mark of UTF-16.
func IsUTF16(raw []byte) bool { return len(raw) > 0 && raw[0] >= 0xFE }

// ReadStart returns the first 2 MB of a regular file, and "" for anything else, so that it never waits on a pipe or device.
func ReadStart(path string) string {
	const maxSize = 2 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content := make([]byte, min(info.Size(), maxSize))
	n, _ := io.ReadFull(file, content)
	return string(content[:n])
}
