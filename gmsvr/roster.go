package gmsvr

import (
	"slices"

	"github.com/gopherwar/gopherwar/proto/bus"
)

// roster tells the zone and chat servers who is in the room.
type roster struct {
	changes  bus.Roster // not yet published
	wasEmpty bool
}

func (s *seat) present() bus.Present {
	g := s.gopher
	return bus.Present{
		Player: s.Identity.Player, Former: s.Former, Name: g.Name, Playing: g.Present(), Held: s.session == nil,
		Account: g.Account, Bot: g.Bot, Party: s.Party, Moves: s.Moves,
	}
}

func (s *seat) presentAtPlace() bus.Present {
	p := s.present()
	p.X, p.Y = s.gopher.X, s.gopher.Y
	return p
}

// unlist ends the seat's claim to be its player's.
func (r *room) unlist(s *seat) {
	if player := s.Identity.Player; r.seats.byPlayer[player] == s {
		delete(r.seats.byPlayer, player)
		s.listed, r.roster.changes.Gone = bus.Present{}, append(r.roster.changes.Gone, player)
	}
}

// publishRosterChanges must come before the flush that shows them, so that chat knows a player by the time it speaks.
func (r *room) publishRosterChanges() {
	changes := &r.roster.changes
	for _, s := range r.journal.noted {
		if now := s.present(); now != s.listed && r.seats.byPlayer[now.Player] == s {
			s.listed, changes.Players = now, append(changes.Players, s.presentAtPlace())
		}
	}
	if len(changes.Players)+len(changes.Gone) > 0 {
		r.publishRoster(false)
	}
}

func (r *room) publishWholeRoster() {
	if empty := len(r.seats.byPlayer) == 0; empty && r.roster.wasEmpty || r.config.Bus == nil || !r.live {
		return
	}
	r.roster.changes.Players = r.appendSeats(r.roster.changes.Players)
	if seats := r.roster.changes.Players; len(seats) > maxRoster {
		// The services miss those beyond the first message for a moment, so let that be held seats.
		slices.SortFunc(seats, func(a, b bus.Present) int { return heldLast(a) - heldLast(b) })
	}
	r.publishRoster(true)
}

func heldLast(p bus.Present) int {
	if p.Held {
		return 1
	}
	return 0
}

func (r *room) appendSeats(seats []bus.Present) []bus.Present {
	for _, s := range r.seats.byPlayer {
		seats = append(seats, s.presentAtPlace())
	}
	return seats
}

// NATS takes a megabyte by default, and a seat is at most some 200 bytes.
const maxRoster = 4096

func (r *room) publishRoster(whole bool) {
	changes := &r.roster.changes
	r.roster.wasEmpty = len(changes.Players) == 0 && (whole || r.roster.wasEmpty)
	for rest := changes.Players; r.config.Bus != nil; whole = false {
		n := min(len(rest), maxRoster)
		bus.Rosters.Publish(r.config.Bus, bus.Roster{Room: r.config.ID, Whole: whole, Players: rest[:n], Gone: changes.Gone})
		if rest, changes.Gone = rest[n:], nil; len(rest) == 0 {
			break
		}
	}
	changes.Players, changes.Gone = changes.Players[:0], nil
}

func (r *room) setParties(notice bus.PartyNotice) {
	for player, party := range notice.Players {
		if s := r.seats.byPlayer[player]; s != nil {
			s.Party, s.gopher.Party = party, party
			r.journal.note(s)
		}
	}
}
