package overview

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"strings"
)

var (
	//go:embed page.html
	frame string
	//go:embed page.css
	style string
	//go:embed markdown.js
	markdownScript string
	//go:embed page.js
	pageScript string
)

// Write writes the page. The repo's text goes in as JSON, and the page's policy lets only our own script run.
func (page *Page) Write(w io.Writer) error {
	data, err := json.Marshal(page) // It escapes <, so no text can close the element.
	if err != nil {
		return err
	}
	script := markdownScript + pageScript
	digest := sha256.Sum256([]byte(script))
	_, err = strings.NewReplacer(
		"{{title}}", html.EscapeString(page.Title), "{{style}}", style, "{{data}}", string(data),
		"{{script}}", script, "{{digest}}", base64.StdEncoding.EncodeToString(digest[:]),
	).WriteString(w, frame)
	return err
}
