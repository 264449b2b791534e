package relaysvr

import (
	"bytes"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// maxRedirects bounds how far a resume follows a player who has moved on from room to room.
const maxRedirects = 16

// joining is a join that has no outcome yet.
type joining struct {
	target    *room
	envelope  link.Join
	seatLeft  bool // a leave that was sent before the join has taken effect
	departing bool // the room that it comes from has been asked for the ticket
	// pointers are the seats, in rooms that sent the join onward, that must hear where the player ends up.
	pointers []pointer
}

type pointer struct {
	room  *room
	token string
}

func (s *session) joinLocked(target *room, body []byte) {
	if limit := s.server.config.Limits.JoinsPerSecond; !s.joins.spend(1, limit) {
		s.closeLocked(tooFast("joins", "joinsPerSecond", limit))
		return
	}
	// A gopher cannot be hit while it departs, so a join that is bound to fail must not get that far.
	if _, err := proto.DecodeJoin(body); err != nil && s.seat.token != "" && s.room != target {
		s.sendLocked(proto.AsError(err).About(target.id, proto.TypeJoin).Packet())
		return
	}
	s.beginJoinLocked(target, link.Join{Body: bytes.Clone(body)})
}

func (s *session) beginJoinLocked(target *room, join link.Join) {
	// The services hear of the player before its welcome gets here, and may have something for it at once.
	s.server.sessions.index(s, s.identity.Player)
	s.joining = &joining{target: target, envelope: s.envelopeLocked(join)}
	switch {
	case s.seat.token == "" || s.room == target || target.conn.Load() == nil:
		s.askLocked()
	case s.link == nil:
		s.departedLocked(s.room.ticket(s.seat.key))
	default:
		s.joining.departing = true
		s.linkLocked(s.room).AddMap(link.OpDepart, s.id, link.Onward{Room: target.id, Token: s.joining.envelope.Token})
	}
}

func (s *session) departedLocked(ticket []byte) {
	s.joining.departing, s.joining.envelope.Ticket = false, bytes.Clone(ticket)
	s.askLocked()
}

func (s *session) askLocked() {
	target := s.joining.target
	if conn := s.linkLocked(target); conn != nil {
		conn.AddMap(link.OpJoin, s.id, s.joining.envelope)
	} else {
		s.failJoinLocked(target.errJoinDown())
	}
}

// awaitsLocked reports whether the session waits for that room's answer to its join.
func (s *session) awaitsLocked(r *room) bool {
	return s.joining != nil && !s.joining.departing && s.joining.target == r
}

// failJoinLocked leaves the session as it was. The caller must have it proceed.
func (s *session) failJoinLocked(why *proto.Error) {
	if target := s.joining.target; target != s.room {
		s.tellLocked(target, link.OpGone)
	}
	if s.joining.seatLeft {
		s.attachLocked(nil)
	} else if s.seat.token != "" {
		s.tellLocked(s.room, link.OpStay)
	}
	s.joining = nil
	s.sendLocked(why.Packet())
}

func (s *session) redirectLocked(redirect link.Redirect) {
	j, from := s.joining, s.joining.target
	target := s.server.room(redirect.Onward.Room)
	request, _ := proto.DecodeJoin(j.envelope.Body) // the room has read it
	if target == nil || len(j.pointers) == maxRedirects {
		request.Resume, target = "", from // the trail is cold, so the token is as good as unknown
	} else {
		j.pointers = append(j.pointers, pointer{from, request.Resume})
		request.Resume = redirect.Onward.Token
		if len(redirect.Ticket) > 0 {
			j.envelope.Ticket, j.envelope.Token = redirect.Ticket, redirect.Onward.Token
		}
	}
	if from != s.room {
		s.tellLocked(from, link.OpGone)
	}
	j.target, j.envelope.Body = target, proto.EncodeMap(request)
	s.askLocked()
}

// seatLocked follows a room's welcome, and reports whether the client is to hear it.
func (s *session) seatLocked(r *room, conn *link.Conn, joined link.Joined) bool {
	if joined.Asked && s.awaitsLocked(r) {
		pointers := s.joining.pointers
		if s.seat.token != "" && s.room != r {
			pointers = append(pointers, pointer{s.room, s.seat.token})
		}
		s.joining = nil
		s.attachLocked(r)
		for _, p := range pointers {
			p.room.tellArrived(link.Arrived{Token: p.token, Onward: link.Onward{Room: r.id, Token: joined.Token}})
		}
	} else if s.room != r || !s.joined {
		return false
	}
	s.joined, s.link, s.seat = true, conn, seat{joined.Token, joined.Key}
	if !s.vouched {
		s.setIdentityLocked(joined.Identity)
	} else if s.identity != joined.Identity {
		s.identifyLocked() // a login has overtaken the join
	}
	s.socket.SetGroup(r.group)
	s.enforceBansLocked() // a resume may have changed who it is
	return !s.closed
}

func (s *session) leftLocked(r *room) {
	if s.room != r {
		return
	}
	if s.seat = (seat{}); s.joining == nil {
		s.attachLocked(nil)
	} else {
		s.joining.seatLeft = true // the room may still have to answer the join
	}
}
