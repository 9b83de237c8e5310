package hookwire

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// ResponseText gathers the text of a payload's tool response of any shape, a string to a line.
func ResponseText(payload []byte) string {
	var decoded struct {
		Response any `json:"tool_response"`
	}
	if Unmarshal(payload, &decoded) != nil {
		return ""
	}
	return strings.Join(appendText(nil, decoded.Response), "\n")
}

// Text is ResponseText for one JSON value.
func Text(value []byte) string {
	var decoded any
	_ = json.Unmarshal(value, &decoded) // An absent value has no text.
	return strings.Join(appendText(nil, decoded), "\n")
}

// notText lists the keys of tags, of images, and of the agent's own words where a response repeats them.
var notText = []string{"type", "mode", "filePath", "base64", "prompt", "query"}

func appendText(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		return append(texts, value)
	case []any:
		for _, element := range value {
			texts = appendText(texts, element)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			isImage := key == "data" && value["type"] == "image"
			if !isImage && !slices.Contains(notText, key) {
				texts = appendText(texts, value[key])
			}
		}
	}
	return texts
}
