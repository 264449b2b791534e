package relaysvr

import (
	"slices"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
	"github.com/gopherwar/gopherwar/relaysvr/internal/classic"
)

// part is a piece of one client's batch. It points into the room's message, which many clients share.
type part struct {
	topic   link.Topic // 0 if it is for this client alone
	packets []byte
	lines   *classic.Lines // the same for classic pages
	welcome *classic.Room  // set if packets start with a welcome, and the client is a classic page
}

// member is a session that hears a topic, or has something coming.
type member struct {
	session *session
	topic   link.Topic
	at      int // its index among the topic's subscribers
	parts   []part
}

// fanout applies one link's messages. The link's goroutine owns it.
type fanout struct {
	room        *room
	conn        *link.Conn
	members     map[uint32]*member
	subscribers [link.TopicPlain + 1][]*member // by topic
	pending     []*member                      // those that may have parts
	scratch     []byte

	snapshot []byte // within the current message
	pages    pages
}

func newFanout(r *room, conn *link.Conn) *fanout {
	return &fanout{room: r, conn: conn, members: map[uint32]*member{}}
}

// apply records the message's lasting changes, and then gives each client what it holds for it, in one write.
func (f *fanout) apply(message link.Message) {
	r := f.room
	r.mu.Lock()
	for op := range message.Ops() {
		r.state.Apply(op)
	}
	r.mu.Unlock()
	for op := range message.Ops() {
		f.applyOp(op)
	}
	for _, m := range f.pending {
		f.write(m)
	}
	clear(f.pending)
	f.pending, f.snapshot = f.pending[:0], nil
	f.pages.endBatch()
	r.load.batches.Add(1)
	r.load.audience.Store(int64(len(f.members)))
}

func (f *fanout) applyOp(op link.Op) {
	r := f.room
	switch op.Kind {
	case link.OpPublish:
		f.publish(link.Topic(op.ID), op.Body)
	case link.OpSend:
		if m := f.member(op.ID); m != nil {
			f.add(m, part{packets: op.Body})
		}
	case link.OpListening:
		f.subscribe(f.member(op.ID), link.TopicPlain)
	case link.OpUnsubscribe:
		f.subscribe(f.members[op.ID], 0)
	case link.OpSnapshot:
		f.snapshot, f.pages.current = op.Body, false
	case link.OpJoined:
		withBody(f, op, f.welcome)
	case link.OpRefused:
		withBody(f, op, func(m *member, why proto.Error) {
			if m.session.awaitsLocked(r) {
				m.session.failJoinLocked(&why)
			}
		})
	case link.OpRedirect:
		withBody(f, op, func(m *member, redirect link.Redirect) {
			if m.session.awaitsLocked(r) {
				m.session.redirectLocked(redirect)
			}
		})
	case link.OpTicket:
		f.withSession(op.ID, func(m *member) {
			if s := m.session; s.joining != nil && s.joining.departing && s.room == r {
				s.departedLocked(op.Body)
			}
		})
	case link.OpLeft:
		f.withSession(op.ID, func(m *member) { m.session.leftLocked(r) })
	case link.OpSynced:
		f.withSession(op.ID, func(m *member) { m.session.syncedLocked(r) })
	case link.OpClose:
		withBody(f, op, func(m *member, why proto.Error) { m.session.closeLocked(&why) })
	case link.OpStatus:
		var status link.Status
		if proto.DecodeMap(op.Body, &status) == nil {
			r.info.Store(&proto.RoomInfo{ID: r.id, Up: true, Players: status.Players, Capacity: status.Capacity, Skills: status.Skills})
		}
	}
}

// withSession runs change under the session's lock, after the client has been sent all that came before.
func (f *fanout) withSession(id uint32, change func(*member)) {
	if m := f.member(id); m != nil {
		f.write(m)
		m.session.locked(func() {
			change(m)
			m.session.proceedLocked()
		})
	}
}

func withBody[Body any](f *fanout, op link.Op, change func(*member, Body)) {
	var body Body
	if err := proto.DecodeMap(op.Body, &body); err != nil {
		f.room.server.complain("a room sent an op that cannot be read", "room", f.room.id, "kind", op.Kind, "cause", err)
		return
	}
	f.withSession(op.ID, func(m *member) { change(m, body) })
}

func (f *fanout) welcome(m *member, joined link.Joined) {
	s := m.session
	if len(joined.Welcome) > proto.MaxBody || !s.seatLocked(f.room, f.conn, joined) {
		return
	}
	f.subscribe(m, link.TopicPlayers)
	welcome := part{packets: proto.Packet{Type: proto.TypeWelcome, Body: joined.Welcome}.Append(nil)}
	if isPage(s) {
		welcome.welcome = f.pages.mirror(f.snapshot)
	}
	f.scratch = s.writeLocked(f.scratch, []part{welcome, {packets: f.snapshot}})
}

// member returns nil if the session has gone. The member lasts until it is written, unless it subscribes.
func (f *fanout) member(id uint32) *member {
	if m := f.members[id]; m != nil {
		return m
	}
	s := f.room.server.sessions.find(id)
	if s == nil {
		return nil
	}
	m := &member{session: s}
	f.members[id], f.pending = m, append(f.pending, m)
	return m
}

func (f *fanout) subscribe(m *member, topic link.Topic) {
	if m == nil || m.topic == topic {
		return
	}
	if m.topic != 0 {
		list := f.subscribers[m.topic]
		last := len(list) - 1
		list[m.at], list[last].at = list[last], m.at
		f.subscribers[m.topic] = slices.Delete(list, last, last+1)
		f.pages.count(m, -1)
	}
	if m.topic = topic; topic == 0 {
		f.pending = append(f.pending, m)
		return
	}
	m.at, f.subscribers[topic] = len(f.subscribers[topic]), append(f.subscribers[topic], m)
	f.members[m.session.id] = m
	f.pages.count(m, 1)
}

func (f *fanout) publish(topic link.Topic, packets []byte) {
	if topic != link.TopicPlayers && topic != link.TopicPlain {
		return
	}
	p := part{topic: topic, packets: packets}
	if topic == link.TopicPlayers {
		p.lines = f.pages.render(packets)
	}
	for _, m := range f.subscribers[topic] {
		f.add(m, p)
	}
}

func (f *fanout) add(m *member, p part) {
	if m.parts = append(m.parts, p); len(m.parts) == 1 {
		f.pending = append(f.pending, m)
	}
}

func (f *fanout) write(m *member) {
	s := m.session
	if m.topic == 0 && f.members[s.id] == m {
		delete(f.members, s.id)
	}
	if len(m.parts) == 0 {
		return
	}
	s.locked(func() {
		parts := m.parts
		// Another room may have welcomed the client while this one's stream was on its way.
		if s.joined && s.room != f.room {
			parts = slices.DeleteFunc(parts, func(p part) bool { return p.topic != 0 })
		}
		f.scratch = s.writeLocked(f.scratch, parts)
	})
	clear(m.parts)
	m.parts = m.parts[:0]
}
