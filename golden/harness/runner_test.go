package harness

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"playbook/golden/rig"
)

// A scenario is one install and one session, which several behaviours share.
type scenario struct {
	name    string
	only    []rig.Driver // nil for every harness
	setUp   func(*world) // prepares the home and installs
	project func(*world) // fills the project before each session
	steps   []rig.Step
	// control takes the feature away. The same session then runs again, and playbook's behaviours must be gone.
	control    func(*world)
	behaviours []behaviour
}

// A behaviour is a fact about a finished session.
type behaviour struct {
	name   string
	needs  feature
	always bool // it holds in the control session too
	holds  func(*world) bool
}

func TestBehaviours(t *testing.T) {
	for _, driver := range drivers {
		for _, scenario := range scenarios(t) {
			if scenario.only != nil && !slices.Contains(scenario.only, driver) {
				continue
			}
			t.Run(driver.Name()+"/"+scenario.name, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, driver)
				scenario.setUp(w)
				scenario.play(w, false)
				if scenario.control != nil {
					scenario.control(w)
					scenario.play(w, true)
				}
			})
		}
	}
}

func (s scenario) play(w *world, isControl bool) {
	w.NewProject()
	if s.project != nil {
		s.project(w)
	}
	w.run(s.steps...)
	for _, behaviour := range s.behaviours {
		if w.has(behaviour.needs) && behaviour.holds(w) != (behaviour.always || !isControl) {
			w.t.Errorf("%s: is %t (control session: %t)", behaviour.name, behaviour.holds(w), isControl)
		}
	}
	if w.t.Failed() {
		w.t.Fatalf("-artifacts keeps the requests. The harness printed:\n%s", w.session.Output)
	}
}

// inOrderOnce reports whether the text holds each marker exactly once, in the order given.
func inOrderOnce(text string, markers ...string) bool {
	previous := -1
	for _, marker := range markers {
		position := strings.Index(text, marker)
		if position <= previous || strings.Count(text, marker) != 1 {
			return false
		}
		previous = position
	}
	return true
}

// timesListed counts a skill's entries in a request. Harnesses list skills in Markdown or in XML.
func timesListed(request, skill string) int {
	return len(regexp.MustCompile(`(?m)^- `+skill+`(:|$)|<name>`+skill+`</name>`).FindAllString(request, -1))
}

// modelSees holds when the text reached the main conversation.
func modelSees(text string) func(*world) bool {
	return func(w *world) bool { return strings.Contains(w.session.Last(), text) }
}

// neverSent holds when no request of any kind carried the text.
func neverSent(text string) func(*world) bool {
	return func(w *world) bool { return !strings.Contains(w.session.All(), text) }
}

// fileIs holds when a file has exactly this text; "" stands for no file.
func fileIs(name, text string) func(*world) bool {
	return func(w *world) bool { return w.Read(name) == text }
}
