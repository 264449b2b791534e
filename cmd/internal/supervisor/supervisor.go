// Package supervisor keeps child processes running, one for one, and holds both ends of their pipe.
//
// The pipe is a child's standard input and output, and carries lines of JSON. Down go the child's
// setup and then its siblings' addresses; up come heartbeats and the news that it is ready.
// A child stops when the pipe closes. Its standard error is its log.
package supervisor

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/thejerf/suture/v4"

	"github.com/gopherwar/gopherwar/cmd/internal/logs"
)

const (
	// A child's count of crashes halves in this time. So one crash a second never sums to
	// crashLimit, and the fifth of a child that cannot start passes it.
	crashHalfLife = 2 * time.Second
	crashLimit    = 4
	backOff       = 3 * time.Second
)

// Child describes one process to keep running.
type Child struct {
	// Name labels its log lines and its address.
	Name string
	Args []string
	// Setup reaches the child as JSON, through Attach. Unlike Args, other users cannot see it.
	Setup any
	// Files are inherited from descriptor 3 on. Windows cannot do that.
	Files []*os.File
	// Front marks a child that faces the clients. It hears its siblings' addresses,
	// and stops before them, so that clients hear of a shutdown and not of failing rooms.
	Front bool
}

// Config is what a supervisor needs.
type Config struct {
	Program  string
	Children []Child
	// Output takes every log line, labelled, in one call each. It must not block.
	Output   io.Writer
	LogLevel slog.Level
	// Ready is called once, on a goroutine of its own, when every child has said that it is ready.
	Ready func()
}

// Run keeps the children running until ctx ends, and then stops them.
func Run(ctx context.Context, config Config) {
	log := Logger(config.Output, config.LogLevel)
	addresses := newDirectory(len(config.Children), config.Ready)
	start := func(front bool) (stop func()) {
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		var running sync.WaitGroup
		for _, child := range config.Children {
			if child.Front == front {
				p := &process{Child: child, program: config.Program, output: config.Output, log: log.With("child", child.Name), directory: addresses}
				running.Go(func() { p.supervise(ctx) })
			}
		}
		return func() {
			cancel()
			running.Wait()
		}
	}
	stopRest, stopFront := start(false), start(true)
	<-ctx.Done()
	log.Info("stopping")
	stopFront()
	stopRest()
}

// Logger returns a logger whose lines bear the supervisor's own label.
func Logger(output io.Writer, level slog.Level) *slog.Logger {
	return logs.New(&lineWriter{handle: labeller(output, "gopherwar")}, level)
}

func labeller(output io.Writer, label string) func(line []byte) {
	return func(line []byte) { _, _ = fmt.Fprintf(output, "%-9s | %s\n", label, line) }
}

// supervise gives the child a supervisor to itself, because suture backs off all the services of one together.
func (p *process) supervise(ctx context.Context) {
	own := suture.New(p.Name, suture.Spec{
		FailureDecay:      crashHalfLife.Seconds(),
		FailureThreshold:  crashLimit,
		FailureBackoff:    backOff,
		BackoffJitter:     suture.NoJitter{},
		PassThroughPanics: true,
		EventHook:         p.report,
	})
	own.Add(p)
	_ = own.Serve(ctx) // it returns only ctx's error
}

func (p *process) report(event suture.Event) {
	switch e := event.(type) {
	case suture.EventServiceTerminate:
		if e.Restarting {
			p.log.Warn("restarting", "why", e.Err)
		} else {
			p.log.Error("keeps crashing, so the next start must wait", "wait", backOff, "why", e.Err)
		}
	case suture.EventStopTimeout:
		p.log.Error("does not end, even when killed")
	}
}
