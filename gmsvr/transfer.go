package gmsvr

import "github.com/gopherwar/gopherwar/proto/link"

// A player moves to another room in three acts, led by its relay. This room hands out the ticket and keeps the seat;
// the other room makes a seat of it under a token that the client learns only on success; this room hears the outcome.
// If it never does, the old token leads onward with the ticket, and the other room makes at most one seat of it.

func (r *room) depart(s *session, to link.Onward) {
	var ticket []byte
	if seat := s.seat; seat != nil {
		seat.Onward, seat.gopher.Away = &to, true
		r.journal.note(seat)
		ticket = r.encodeTicket(seat)
	}
	s.relay.conn.Add(link.OpTicket, s.id, ticket)
}

func (r *room) stay(s *seat) {
	if s != nil && s.Onward != nil {
		s.Onward, s.gopher.Away = nil, false
		r.journal.note(s)
	}
}

func (r *room) arrived(news link.Arrived) {
	if s := r.seats.byToken[news.Token]; s != nil {
		r.pointOnward(s, news.Onward)
	}
}

// pointOnward leaves nothing of the seat but the way to its player.
func (r *room) pointOnward(s *seat, to link.Onward) {
	if s.session != nil {
		r.dismiss(s.session, errReplaced)
	}
	s.Onward, s.Arrived, s.Playing = &to, true, false
	r.endStint(s, false)
	r.unlist(s)
	r.hold(s)
}

func (r *room) redirect(s *session, to *seat) {
	// Whoever has the seat is still waiting for the other room, and must not get there too.
	if old := to.session; old != nil {
		r.dismiss(old, errReplaced)
		r.hold(to)
	}
	redirect := link.Redirect{Onward: *to.Onward}
	if !to.Arrived {
		redirect.Ticket = r.encodeTicket(to)
	}
	s.relay.conn.AddMap(link.OpRedirect, s.id, redirect)
}
