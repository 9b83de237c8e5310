// Package mock is a scripted model on loopback. It speaks the Anthropic Messages, OpenAI Responses and Gemini protocols.
package mock

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Turn is one answer of the model: a tool call, or without a Tool, text that ends the turn.
type Turn struct {
	Text      string
	Tool      string
	Namespace string // Responses only
	Args      Args
	Freeform  string // Responses only: the input of a custom tool, in place of Args
	// Skip, if set, is given the request's text, and says whether to go straight on to the next turn.
	Skip func(request string) bool
}

// Args are a tool call's arguments.
type Args map[string]any

// Script is the answers in one conversation, which is known by its prompt. After the last, the model says "done".
type Script struct {
	Prompt string
	Turns  []Turn
}

// Request is one call that the model received.
type Request struct {
	Prompt string // of the script that answered; empty for a side request, such as one for a title
	Text   string // every string in the body, decoded, in order, one after another on lines of their own
}

// Model is a running mock.
type Model struct {
	*httptest.Server
	mutex    sync.Mutex
	scripts  []Script
	requests []Request
}

// Start serves the scripts. A request belongs to the first script whose prompt it holds, so a parent goes before its subagents.
func Start(scripts ...Script) *Model {
	model := &Model{scripts: slices.Clone(scripts)}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", model.handler(writeMessages))
	mux.Handle("POST /v1/responses", model.handler(writeResponses))
	mux.Handle("POST /v1beta1/publishers/google/models/{call}", model.handler(writeGemini))
	model.Server = httptest.NewServer(mux)
	return model
}

// Requests lists the calls so far.
func (m *Model) Requests() []Request {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.requests)
}

// A protocol streams one turn. The id is unique in the run.
type protocol func(w io.Writer, id string, turn Turn)

func (m *Model) handler(write protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		// The list of tools is at the top level, or for Codex inside an input item.
		id, turn := m.answer(stringsIn(body), bytes.Contains(body, []byte(`"tools":[{`)))
		w.Header().Set("Content-Type", "text/event-stream")
		write(w, id, turn)
	}
}

func (m *Model) answer(text string, offersTools bool) (string, Turn) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	request := Request{Text: text}
	turn := Turn{Text: "done"}
	index := slices.IndexFunc(m.scripts, func(script Script) bool { return strings.Contains(text, script.Prompt) })
	if offersTools && index >= 0 {
		script := &m.scripts[index]
		request.Prompt = script.Prompt
		for len(script.Turns) > 0 && script.Turns[0].Skip != nil && script.Turns[0].Skip(text) {
			script.Turns = script.Turns[1:]
		}
		if len(script.Turns) > 0 {
			turn = script.Turns[0]
			script.Turns = script.Turns[1:]
		}
	}
	m.requests = append(m.requests, request)
	return fmt.Sprintf("%04d", len(m.requests)), turn
}

func stringsIn(body []byte) string {
	var text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(body))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if value, ok := token.(string); ok {
			text.WriteString(value + "\n")
		}
	}
	return text.String()
}
