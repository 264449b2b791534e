package gmsvr

import (
	"errors"
	"slices"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// open acts on one piece of mail.
func (r *room) open(m mail) {
	switch {
	case m.err != nil:
		r.dropRelay(m.from, m.err)
	case !r.live:
		r.collectOffer(m)
	default:
		if !m.from.dropped {
			r.addRelay(m.from)
			for op := range m.message.Ops() {
				r.apply(m.from, op)
			}
		}
		m.from.handled <- struct{}{}
	}
}

func (r *room) addRelay(from *relay) {
	if slices.Contains(r.registry.relays, from) {
		return
	}
	// A relay may notice a cut link before the room does.
	if at := slices.IndexFunc(r.registry.relays, func(old *relay) bool { return old.name == from.name }); at >= 0 {
		r.dropRelay(r.registry.relays[at], errors.New("it has linked again"))
	}
	r.registry.relays = append(r.registry.relays, from)
	r.sendWholeState(from)
	r.status = link.Status{}
	r.log.Debug("a relay has linked")
}

func (r *room) dropRelay(from *relay, cause error) {
	at := slices.Index(r.registry.relays, from)
	if at < 0 {
		return
	}
	if len(from.sessions) > 0 {
		r.log.Warn("lost a relay; holding its players' seats", "cause", cause)
	}
	r.registry.relays, from.dropped = slices.Delete(r.registry.relays, at, at+1), true
	from.conn.Close()
	for _, s := range from.sessions {
		r.forget(s)
	}
}

// apply skips what it does not know, which includes the State that a relay offers to a room that is live.
func (r *room) apply(from *relay, op link.Op) {
	switch op.Kind {
	case link.OpPacket, link.OpPlain, link.OpListen, link.OpJoin, link.OpDepart, link.OpStay, link.OpIdentify, link.OpRevoke:
		s := from.session(op.ID)
		if !s.dismissed {
			r.applyFor(s, op)
		}
		// A relay says goodbye only for sessions that have a reason to be remembered.
		if s.topic == noTopic && s.seat == nil && !s.dismissed {
			delete(from.sessions, s.id)
		}
	case link.OpGone:
		r.forget(from.session(op.ID))
	case link.OpSync:
		r.syncs = append(r.syncs, &session{relay: from, id: op.ID})
	case link.OpArrived:
		withBody(r, op, r.arrived)
	case link.OpPace:
		from.paced, from.reportedAt = op.ID == 1, r.now
	default:
	}
}

func (r *room) applyFor(s *session, op link.Op) {
	switch op.Kind {
	case link.OpPacket, link.OpPlain:
		if p, n, _ := proto.CutPacket(op.Body); n > 0 {
			r.receive(s, p, op.Kind == link.OpPlain)
		}
	case link.OpListen:
		r.listen(s)
	case link.OpJoin:
		withBody(r, op, func(join link.Join) { r.join(s, join) })
	case link.OpDepart:
		withBody(r, op, func(to link.Onward) { r.depart(s, to) })
	case link.OpStay:
		r.stay(s.seat)
	case link.OpIdentify:
		withBody(r, op, func(identity link.Identity) { r.identify(s.seat, identity) })
	case link.OpRevoke:
		if s.seat != nil {
			r.revoke(s.seat)
		}
	default:
	}
}

func withBody[Body any](r *room, op link.Op, act func(Body)) {
	var body Body
	if err := proto.DecodeMap(op.Body, &body); err != nil {
		r.log.Error("a relay sent an op that cannot be read", "kind", op.Kind, "cause", err)
		return
	}
	act(body)
}

// forget ends all that the room has to do with a session, except that its seat is held.
func (r *room) forget(s *session) {
	r.unsubscribe(s)
	r.endVisit(s)
	if s.seat != nil {
		r.hold(s.seat)
	}
	delete(s.relay.sessions, s.id)
}
