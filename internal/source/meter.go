package source

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const slowFetch = 500 * time.Millisecond

// A meter tells a person at a terminal about a fetch, once it has proved slow.
type meter struct {
	mutex    sync.Mutex
	terminal io.Writer // nil until the fetch is slow, and after it
	timer    *time.Timer
	stopped  bool
	width    int
}

func (j fetchJob) startMeter() *meter {
	m := &meter{}
	m.timer = time.AfterFunc(slowFetch, func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if j.terminal != nil && !m.stopped {
			m.terminal = j.terminal
			fmt.Fprintf(m.terminal, "Fetching %s\n", j.spec.Location)
		}
	})
	return m
}

// show replaces the status line.
func (m *meter) show(status string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.terminal != nil && m.width+len(status) > 0 {
		fmt.Fprintf(m.terminal, "\r%-*s\r", m.width, status)
		m.width = len(status)
	}
}

func (m *meter) stop() {
	m.timer.Stop()
	m.show("")
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.terminal = nil
	m.stopped = true
}
