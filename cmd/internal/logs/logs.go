// Package logs writes log lines for people, without ever making the caller wait for the terminal.
package logs

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/lmittmann/tint"
)

const (
	// maxQueued holds minutes of a busy server's lines, for a terminal that is paused.
	maxQueued = 1 << 20
	// closeWait keeps a stuck terminal from holding up an exit.
	closeWait = 250 * time.Millisecond
)

// New returns a logger that calls w.Write once a line. A message is written as it is, and attributes are quoted.
func New(w io.Writer, level slog.Level) *slog.Logger {
	return slog.New(tint.NewTextHandler(w, &tint.Options{Level: level, TimeFormat: "15:04:05.000", NoColor: true}))
}

// Queue passes writes on in the background. What does not fit is dropped, and counted in a later line.
type Queue struct {
	out  io.Writer
	done chan struct{}

	mu      sync.Mutex // guards the rest; never held across I/O
	changed sync.Cond
	pending []byte
	dropped int
	closed  bool
}

// NewQueue returns a queue in front of out.
func NewQueue(out io.Writer) *Queue {
	q := &Queue{out: out, done: make(chan struct{})}
	q.changed.L = &q.mu
	go q.writeLoop()
	return q
}

// Write queues whole lines. It never waits or fails.
func (q *Queue) Write(lines []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	// After one drop all are dropped until the next batch, so that the count stands where the gap is.
	if q.dropped > 0 || len(q.pending)+len(lines) > maxQueued {
		q.dropped += bytes.Count(lines, []byte{'\n'})
	} else {
		q.pending = append(q.pending, lines...)
	}
	q.changed.Signal()
	return len(lines), nil
}

func (q *Queue) writeLoop() {
	defer close(q.done)
	var batch []byte
	for closed := false; !closed; {
		q.mu.Lock()
		for len(q.pending) == 0 && q.dropped == 0 && !q.closed {
			q.changed.Wait()
		}
		batch, q.pending = q.pending, batch[:0]
		if q.dropped > 0 {
			batch = fmt.Appendf(batch, "dropped %d log lines, because the output was not read fast enough\n", q.dropped)
		}
		q.dropped, closed = 0, q.closed
		q.mu.Unlock()
		if len(batch) > 0 {
			_, _ = q.out.Write(batch) // there is nowhere left to report a failure
		}
	}
}

// Close writes what is queued, if the output takes it soon.
func (q *Queue) Close() {
	q.mu.Lock()
	q.closed = true
	q.changed.Signal()
	q.mu.Unlock()
	select {
	case <-q.done:
	case <-time.After(closeWait):
	}
}
