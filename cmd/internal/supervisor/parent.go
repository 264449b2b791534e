package supervisor

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"
)

// upward is a message from a child. Each one counts as a heartbeat.
type upward struct {
	Ready bool   `json:"ready,omitempty"`
	Addr  string `json:"addr,omitempty"`
}

// Parent is a child's end of the pipe. It lasts as long as the process.
type Parent struct {
	// Drain is the Config's, for a child of the Front tier. Set it before Watch.
	Drain time.Duration

	down  *json.Decoder
	beats chan struct{}
	ready chan string
}

// Attach opens the pipe of a process that a supervisor started, and reads its Child.Setup into setup.
func Attach(setup any) (*Parent, error) {
	p := &Parent{down: json.NewDecoder(os.Stdin), beats: make(chan struct{}, 1), ready: make(chan string, 1)}
	if err := p.down.Decode(setup); err != nil {
		return nil, fmt.Errorf("reading the setup from the supervisor: %w", err)
	}
	go p.writeLoop()
	return p, nil
}

func (p *Parent) writeLoop() {
	up := json.NewEncoder(os.Stdout)
	for {
		var message upward
		select {
		case <-p.beats:
		case message.Addr = <-p.ready:
			message.Ready = true
		}
		if up.Encode(message) != nil {
			return
		}
	}
}

// Heartbeat tells the supervisor that the child works. Call it once a second from the main loop. It never waits.
func (p *Parent) Heartbeat() {
	select {
	case p.beats <- struct{}{}:
	default:
	}
}

// Ready tells the supervisor, once, that the child serves, and where its siblings reach it, if they do.
func (p *Parent) Ready(addr string) { p.ready <- addr }

// Watch returns a context that ends when the pipe closes. If the process then does not end in time, Watch ends it.
// It calls found with the address of each sibling in a later Tier, and with each new one.
func (p *Parent) Watch(ctx context.Context, found func(name, addr string)) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		for sibling := (entry{}); p.down.Decode(&sibling) == nil; {
			found(sibling.Name, sibling.Addr)
		}
		cancel()
		// A supervisor that is still there kills us first.
		time.AfterFunc(p.Drain+stopGrace+time.Second, func() { os.Exit(1) })
	}()
	return ctx
}
