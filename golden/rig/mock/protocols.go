package mock

import (
	"encoding/json"
	"fmt"
	"io"
)

type object = map[string]any

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // a script holds something that is not JSON
	}
	return string(text)
}

func writeEvent(w io.Writer, name string, data object) {
	data["type"] = name
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, encode(data))
}

func writeMessages(w io.Writer, id string, turn Turn) {
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": turn.Text}
	reason := "end_turn"
	if turn.Tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": turn.Tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": encode(turn.Args)}
		reason = "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	writeEvent(w, "message_start", object{"message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "usage": usage,
	}})
	writeEvent(w, "content_block_start", object{"index": 0, "content_block": block})
	writeEvent(w, "content_block_delta", object{"index": 0, "delta": delta})
	writeEvent(w, "content_block_stop", object{"index": 0})
	writeEvent(w, "message_delta", object{"delta": object{"stop_reason": reason}, "usage": usage})
	writeEvent(w, "message_stop", object{})
}

func writeResponses(w io.Writer, id string, turn Turn) {
	item := object{"call_id": "call_" + id, "name": turn.Tool}
	switch {
	case turn.Tool == "":
		content := []object{{"type": "output_text", "text": turn.Text}}
		item = object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": content}
	case turn.Freeform != "":
		item["type"] = "custom_tool_call"
		item["input"] = turn.Freeform
	default:
		item["type"] = "function_call"
		item["arguments"] = encode(turn.Args)
	}
	if turn.Namespace != "" {
		item["namespace"] = turn.Namespace
	}
	response := object{"id": "resp_" + id}
	writeEvent(w, "response.created", object{"response": response})
	writeEvent(w, "response.output_item.done", object{"item": item})
	writeEvent(w, "response.completed", object{"response": response})
}

func writeGemini(w io.Writer, id string, turn Turn) {
	part := object{"text": turn.Text}
	if turn.Tool != "" {
		part = object{"functionCall": object{"id": "call_" + id, "name": turn.Tool, "args": turn.Args}}
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}))
}
