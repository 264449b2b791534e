// Package gmsvr is a room: one goroutine that owns a world, reads a mailbox of messages from relays,
// and publishes what happens through a registry of subscribers. It never sees a client's socket.
//
// To run a room, give [Run] a [Config] with an id, a listener, the relays' secret and [DefaultSettings],
// and give each relay the listener's address.
package gmsvr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/link"
)

// DefaultRestoreWait gives every relay time to dial a few times, and still has players back within half a second.
const DefaultRestoreWait = 150 * time.Millisecond

const (
	// maxLinks bounds relays and strangers together. Further connections wait in the listener's backlog.
	maxLinks = 1024
	// handOverTime is how long a stopping room waits for its relays to take its last message, and again for the save server.
	handOverTime = time.Second
)

// Config is all that a room needs.
type Config struct {
	// ID is from proto.FirstRoom to proto.LastRoom.
	ID proto.ServerID
	// Listener accepts the relays' links. Run closes it.
	Listener net.Listener
	// Secret is what a relay must know to link.
	Secret string
	// Incarnation must be higher than that of the room's earlier processes. The start time serves.
	Incarnation uint64
	// RestoreWait is how long the room waits, after the first relay has linked, for another with a newer state.
	RestoreWait time.Duration
	Settings    Settings
	// Reload, if not nil, brings new settings while the room runs. Bad ones change nothing.
	Reload <-chan Settings
	// Inquiries, if not nil, brings channels that are each sent the room's seats. They must have space for the answer.
	Inquiries <-chan chan<- []bus.Present
	// Metrics, if not nil, gets the room's metrics.
	Metrics prometheus.Registerer
	// Bus, if not nil, connects the room to the save, chat and zone servers. The room never waits for it.
	Bus *bus.Conn
	// Log, if nil, is the default logger.
	Log *slog.Logger
	// Heartbeat, if not nil, is called about once a second by the room's own goroutine.
	Heartbeat func()
}

// Run serves the room until ctx ends, and then hands its state to the relays for a successor.
func Run(ctx context.Context, config Config) error {
	if config.Listener == nil {
		return errors.New("a room needs a listener for its relays; set Config.Listener")
	}
	defer config.Listener.Close()
	if !config.ID.IsRoom() {
		return fmt.Errorf("a room's id must be from %d to %d, not %d", proto.FirstRoom, proto.LastRoom, config.ID)
	}
	if config.Secret == "" {
		return errors.New("a room needs a secret, or anyone could link to it; set Config.Secret to that of the relays")
	}
	if config.RestoreWait > link.HeartbeatEvery {
		return fmt.Errorf("RestoreWait is %v, but relays give up on a room that is silent for long; use at most %v", config.RestoreWait, link.HeartbeatEvery)
	}
	if err := config.Settings.Check(); err != nil {
		return fmt.Errorf("room %d: %w", config.ID, err)
	}
	config.Log = cmp.Or(config.Log, slog.Default())

	r := newRoom(config, time.Now())
	linking, stopLinking := context.WithCancel(context.WithoutCancel(ctx))
	defer stopLinking()
	defer close(r.ended)
	if err := r.listenToBus(linking); err != nil {
		return fmt.Errorf("cannot listen to the bus: %w", err)
	}
	var links sync.WaitGroup
	links.Go(func() { r.acceptLinks(linking, &links) })
	r.loop(ctx)

	_ = config.Listener.Close() // relays must not link again to a room that is ending
	r.handOver(time.Now().Add(handOverTime))
	r.reportLast(time.Now().Add(handOverTime))
	stopLinking()
	links.Wait()
	return nil
}

func (r *room) acceptLinks(ctx context.Context, links *sync.WaitGroup) {
	free := make(chan struct{}, maxLinks)
	complain := &rate.Sometimes{First: 3, Interval: 10 * time.Second}
	end := func(err error) {
		if <-free; err != nil && ctx.Err() == nil {
			complain.Do(func() { r.log.Warn("a link did not open", "cause", err) })
		}
	}
	for {
		free <- struct{}{}
		conn, err := r.config.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			end(err)
			time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
			continue
		}
		links.Go(func() { end(r.readLink(ctx, conn)) })
	}
}

// readLink posts a relay's messages to the mailbox, one at a time: a relay that outruns the room waits in TCP.
// It returns an error only if the handshake fails.
func (r *room) readLink(ctx context.Context, socket net.Conn) error {
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	conn, err := link.Accept(socket, link.Config{Room: r.config.ID, Secret: r.config.Secret})
	if err != nil {
		return fmt.Errorf("%v: %w", socket.RemoteAddr(), err)
	}
	defer conn.Close()
	from := newRelay(conn.Relay(), conn)
	for {
		message, err := conn.Receive()
		select {
		case r.mailbox <- mail{from, message, err}:
		case <-ctx.Done():
			return nil
		}
		if err != nil {
			return nil //nolint:nilerr // the room has been told
		}
		select {
		case <-from.handled:
		case <-ctx.Done():
			return nil
		}
	}
}
