package hooks

import "fmt"

// Decision is how strongly a guard objects. A greater one wins.
type Decision int

// The decisions, from the weakest.
const (
	Note Decision = iota + 1 // adds to the agent's context
	Ask                      // leaves a tool call to the user
	Deny                     // stops a tool call, or at Stop holds the agent for another turn
)

func (d Decision) String() string { return [...]string{"pass", "note", "ask", "deny"}[d] }

// MarshalText implements encoding.TextMarshaler.
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Verdict is one finding of a guard. A guard that passes returns none.
type Verdict struct {
	Decision Decision `json:"decision"`
	Guard    string   `json:"guard"`          // filled in by the runtime
	Rule     string   `json:"rule"`           // a stable name such as "force-push"
	Message  string   `json:"message"`        // what, why, and what to do instead; never a secret
	File     string   `json:"file,omitempty"` // the file concerned, if any
}

// Notef makes a note, with a message formatted as by fmt.Sprintf.
func Notef(rule, format string, args ...any) Verdict {
	return Verdict{Decision: Note, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// Denyf is Notef for a denial.
func Denyf(rule, format string, args ...any) Verdict {
	return Verdict{Decision: Deny, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// About names the file concerned.
func (v Verdict) About(file string) Verdict {
	v.File = file
	return v
}
