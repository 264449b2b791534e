package gmsvr

import (
	"crypto/rand"

	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/link"
)

// identify follows a login or a logout of the seat's session.
func (r *room) identify(s *seat, identity link.Identity) {
	if s == nil || s.Identity == identity && !s.Revoked {
		return
	}
	if r.outdated(identity) {
		if s.session != nil {
			r.dismiss(s.session, bus.ErrLoginEnded)
		}
		return
	}
	if s.Identity.Account != "" {
		r.renewToken(s)
	}
	if identity.Player != s.Identity.Player {
		r.endStint(s, true)
		r.unlist(s)
		s.Former = s.Identity.Player
	}
	if r.seats.byPlayer[identity.Player] != s {
		r.displace(identity, link.Onward{Room: r.config.ID, Token: s.Token})
	}
	s.Identity, s.Revoked = identity, false
	r.seats.add(s)
	r.dress(s)
	if s.gopher.Present() {
		r.world.Enter(s.gopher)
	}
	r.journal.note(s)
}

// renewToken ends the token that brought back the seat's old login. Its session hears the new one in a welcome.
func (r *room) renewToken(s *seat) {
	delete(r.seats.byToken, s.Token)
	s.Token = rand.Text()
	if s.session != nil {
		r.welcome(s.session, false, true)
	}
}

// outdated reports whether a newer login of the identity's account has a seat. Its session has missed a Revocation.
func (r *room) outdated(identity link.Identity) bool {
	other := r.seats.byPlayer[identity.Player]
	return other != nil && other.Identity.Login > identity.Login
}

// dress gives the gopher what the others see of its seat.
func (r *room) dress(s *seat) {
	g := s.gopher
	if g.Player, g.Account, g.Party = s.Identity.Player, s.Identity.Account != "", s.Party; g.Account {
		g.Name = s.Identity.Account
	}
	if g.Account && s.Stint.ID == "" && !s.Revoked && !s.Arrived {
		r.beginStint(s)
	}
}

// displace deals with another seat of a player who is about to have a new one: from an older login, or from a move that was cut short.
func (r *room) displace(identity link.Identity, to link.Onward) {
	switch other := r.seats.byPlayer[identity.Player]; {
	case other == nil:
	case other.Identity == identity && !other.Revoked:
		r.pointOnward(other, to)
	default:
		r.revoke(other)
	}
}

func (r *room) applyRevocation(revocation bus.Revocation) {
	if s := r.seats.byPlayer[revocation.Player]; s != nil && revocation.Ends(s.Identity, s.Holder) {
		r.revoke(s)
	}
}

// revoke ends the seat's login. The seat is still held, but only for a newer login of its account, as after a reload.
func (r *room) revoke(s *seat) {
	if s.session != nil {
		r.dismiss(s.session, bus.ErrLoginEnded)
	}
	r.endStint(s, s.Onward == nil)
	r.unlist(s)
	s.Revoked, s.Onward, s.gopher.Away = true, nil, false
	r.hold(s)
}

// opensFor reports whether the seat's token is good in the hands of that identity.
func (s *seat) opensFor(identity link.Identity) bool {
	return !s.Revoked || identity.Player == s.Identity.Player && identity.Login > s.Identity.Login
}
