package zone

import (
	"slices"
	"time"

	"github.com/gopherwar/gopherwar/proto"
)

const (
	// remindEvery is the longest that a lost delivery leaves a member with an old view.
	remindEvery = 5 * time.Second
	// remindLeaversFor is how long those who have left a party are told so.
	remindLeaversFor = time.Minute
)

// reminders say when each view is to be said again, since a delivery may be lost.
type reminders struct {
	parties map[*party]time.Time
	leavers map[string]leaver
}

type leaver struct{ due, until time.Time }

// soon has a player who has just come online reminded at the next tick. What is said at once may be ahead of its welcome.
func (r reminders) soon(p *party, player string, now time.Time) {
	if p != nil {
		r.parties[p] = now
	} else if _, left := r.leavers[player]; left {
		r.leavers[player] = leaver{now, now.Add(remindLeaversFor)}
	}
}

func (r reminders) ensureLeaver(player string, now time.Time) {
	if _, known := r.leavers[player]; !known {
		r.leavers[player] = leaver{now, now.Add(remindLeaversFor)}
	}
}

// hasten has everybody reminded at the next tick.
func (r reminders) hasten(now time.Time) {
	for p := range r.parties {
		r.parties[p] = now
	}
	for player := range r.leavers {
		r.soon(nil, player, now)
	}
}

// announce stores the news, then tells the rooms, and last the players. So a crash takes back nothing that was said,
// and leaves nobody able to hit one whom it has been shown as a mate.
func (s *server) announce(now time.Time) {
	news := s.parties.takeNews()
	for _, p := range news.changed {
		if len(p.Members) > 0 {
			s.shelf.Put(p.id, p.record())
		} else {
			s.shelf.Delete(p.id)
		}
	}
	s.shelf.Save()
	s.tellRooms(news.left, news.changed)

	for _, l := range news.letters {
		s.host.Deliver(l.packet.Append(nil), l.to)
	}
	for _, player := range news.left {
		if s.parties.byPlayer[player] == nil {
			s.reminders.leavers[player] = leaver{now.Add(remindEvery), now.Add(remindLeaversFor)}
			s.show(player)
		}
	}
	for _, p := range news.changed {
		switch _, scheduled := s.reminders.parties[p]; {
		case len(p.Members) == 0:
			delete(s.reminders.parties, p)
		case !s.host.Warm(now):
			s.reminders.parties[p] = now // members would seem away only because their rooms have yet to report
		case !scheduled:
			s.reminders.parties[p] = now.Add(remindEvery)
			fallthrough
		default:
			s.show(p.players()...)
		}
	}
}

// tellRooms does so whatever their rosters say, since an earlier notice may be on its way.
func (s *server) tellRooms(left []string, changed []*party) {
	concerned := slices.Clone(left)
	for _, p := range changed {
		concerned = append(concerned, p.players()...)
	}
	corrections := corrections{}
	for _, player := range concerned {
		if seat := s.host.Presence.Find(player); seat.Online() {
			corrections.set(seat.Room, player, s.parties.idOf(player))
		}
	}
	corrections.publish(s.host)
}

// show sends their view to players who share one.
func (s *server) show(players ...string) {
	s.host.Deliver(proto.MapPacket(proto.TypeParty, s.parties.view(players[0])).Append(nil), players...)
}

func (s *server) remind(now time.Time) {
	if !s.host.Warm(now) {
		return
	}
	for p, due := range s.reminders.parties {
		if !now.Before(due) {
			s.reminders.parties[p] = now.Add(remindEvery)
			s.show(p.players()...)
		}
	}
	var due []string
	for player, l := range s.reminders.leavers {
		if s.parties.byPlayer[player] != nil || now.After(l.until) {
			delete(s.reminders.leavers, player)
		} else if !now.Before(l.due) {
			s.reminders.leavers[player], due = leaver{now.Add(remindEvery), l.until}, append(due, player)
		}
	}
	if len(due) > 0 {
		s.show(due...)
	}
}
