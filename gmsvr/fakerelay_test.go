package gmsvr

import (
	"bytes"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// fakeRelay is a relay's end of one room. Its clients do only what a test tells them to.
type fakeRelay struct {
	*stage
	room     *testRoom
	name     string
	conn     *link.Conn
	hangUp   func() // cuts the link, and drops what has not been read
	holding  bool   // ops wait for flush
	clients  map[uint32]*fakeClient
	state    link.State
	status   link.Status
	messages []message

	mu    sync.Mutex // guards the rest
	inbox []message
	ended bool
}

type message struct {
	at  time.Time
	ops []link.Op
}

func (m message) count(kind link.Kind) (n int) {
	for _, op := range m.ops {
		if op.Kind == kind {
			n++
		}
	}
	return n
}

// newRelay returns a relay that has not dialled yet.
func (r *testRoom) newRelay(name string) *fakeRelay {
	relay := &fakeRelay{stage: r.stage, room: r, name: name, hangUp: func() {}, clients: map[uint32]*fakeClient{}}
	r.relays = append(r.relays, relay)
	return relay
}

func (r *testRoom) link(name string) *fakeRelay {
	relay := r.newRelay(name)
	r.relink(relay)
	return relay
}

// dial opens a link, offers the state, and has the seated clients rejoin.
func (r *fakeRelay) dial() {
	conn, err := link.Open(r.room.listener.dial(), link.Config{Room: r.room.config.ID, Relay: r.name, Secret: testSecret})
	if err != nil {
		r.t.Fatal(err)
	}
	r.conn, r.ended = conn, false
	done := make(chan struct{})
	var loops sync.WaitGroup
	loops.Go(func() { r.readLink(conn) })
	loops.Go(func() { beat(conn, done) })
	r.hangUp = sync.OnceFunc(func() {
		close(done)
		conn.Close()
		loops.Wait()
		r.inbox = nil
		for _, c := range r.clients {
			c.topic = noTopic
		}
	})
	r.t.Cleanup(r.hangUp)
	conn.AddState(&r.state)
	for _, id := range slices.Sorted(maps.Keys(r.clients)) {
		if c := r.clients[id]; c.token != "" && c.closed == "" {
			join := c.envelope(proto.Join{})
			join.Rejoin = c.token
			conn.AddMap(link.OpJoin, c.id, join)
		}
	}
	r.flush()
}

func beat(conn *link.Conn, done <-chan struct{}) {
	for {
		select {
		case <-time.After(link.HeartbeatEvery):
			conn.Heartbeat()
		case <-done:
			return
		}
	}
}

func (r *fakeRelay) readLink(conn *link.Conn) {
	for ended := false; !ended; {
		received, err := conn.Receive()
		m := message{at: time.Now()}
		for op := range received.Ops() {
			op.Body = bytes.Clone(op.Body)
			m.ops = append(m.ops, op)
		}
		ended = err != nil
		r.mu.Lock()
		r.inbox, r.ended = append(r.inbox, m), ended
		r.mu.Unlock()
	}
	conn.Close()
}

func (r *fakeRelay) cut() {
	r.hangUp()
	r.settle()
}

func (r *fakeRelay) flush() {
	r.t.Helper()
	if !r.holding {
		r.conn.Flush()
		r.settle()
	}
}

// together sends all that acts does as one message.
func (r *fakeRelay) together(acts func()) {
	r.t.Helper()
	r.holding = true
	acts()
	r.holding = false
	r.flush()
}

func (r *fakeRelay) tell(kind link.Kind, id uint32, body any) {
	r.t.Helper()
	if body == nil {
		r.conn.Add(kind, id, nil)
	} else {
		r.conn.AddMap(kind, id, body)
	}
	r.flush()
}

func (r *fakeRelay) readInbox() {
	r.t.Helper()
	r.mu.Lock()
	inbox := r.inbox
	r.inbox = nil
	r.mu.Unlock()
	for _, m := range inbox {
		r.messages = append(r.messages, m)
		r.apply(m)
		r.checkShownIsSaved()
	}
}

func (r *fakeRelay) apply(m message) {
	var snapshot []byte
	for _, op := range m.ops {
		switch c := r.clients[op.ID]; {
		case r.state.Apply(op):
		case op.Kind == link.OpStatus:
			r.status = decode[link.Status](r.stage, op.Body)
		case op.Kind == link.OpSnapshot:
			snapshot = op.Body
		case op.Kind == link.OpPublish:
			for _, c := range r.clients {
				if c.topic == link.Topic(op.ID) {
					c.hear(op.Body)
				}
			}
		case c != nil:
			c.apply(op, snapshot)
		}
	}
}

// checkShownIsSaved holds after every message of every test: if the room died now, nothing that a client has seen would be undone.
func (r *fakeRelay) checkShownIsSaved() {
	r.t.Helper()
	for _, c := range r.clients {
		if c.topic != link.TopicPlayers {
			continue
		}
		for id, g := range c.world.Gophers {
			if g.Visitor {
				continue
			}
			t, err := decodeTicket(r.state.Entries[uint32(id)])
			if saved := t.Gopher; err != nil || !t.Playing || saved.Life != g.Life || saved.Kills != g.Kills || saved.Deaths != g.Deaths {
				r.t.Fatalf("a client sees %+v, but the relay holds %+v (%v)", *g, t, err)
			}
		}
		return
	}
}

func decode[Body any](s *stage, encoded []byte) (body Body) {
	s.t.Helper()
	if err := proto.DecodeMap(encoded, &body); err != nil {
		s.t.Fatal(err)
	}
	return body
}
