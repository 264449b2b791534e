package gmsvr

import (
	"crypto/rand"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto/bus"
)

// stint is an account's time in one seat. Its running totals are the gopher's Tally, and ride in the ticket.
type stint struct {
	ID     string        `json:"id"`
	Played time.Duration `json:"played"`
}

// lease is the seat's claim on its account's bag; see bus.Bag.
type lease struct {
	ID string `json:"id"`
	// Version is 0 until the stored items have arrived, and then rises whenever the bag differs from Items.
	Version uint64  `json:"version"`
	Items   war.Bag `json:"items"`
}

func (r *room) beginStint(s *seat) {
	s.Stint, s.gopher.Tally = stint{ID: rand.Text()}, war.Tally{Streak: s.gopher.Tally.Streak}
	if s.Lease.ID == "" {
		s.Lease = lease{ID: rand.Text()}
	}
	s.acknowledged = bus.Result{}
	r.results.urgent = true
}

// endStint leaves the stint's result with the room until it is saved. Unless the bag has gone on to another room, it goes back.
func (r *room) endStint(s *seat, releaseBag bool) {
	if s.Stint.ID == "" {
		return
	}
	result := s.result()
	// A departure may still fail, so until the player has arrived its bag is stored, though not released.
	if result.Bag.Release = releaseBag; !releaseBag && (s.Arrived || s.Lease.Version == 0) {
		result.Bag = bus.Bag{}
	}
	r.owe(result)
	if s.Lease.Version > 0 {
		r.world.TakeBag(s.gopher)
	}
	s.Stint, s.Lease, s.gopher.Tally = stint{}, lease{}, war.Tally{}
	r.journal.note(s)
}

// dateBag gives a changed bag its next version. It must be called before the ticket is saved or the result reported.
func (s *seat) dateBag() {
	if l := &s.Lease; l.Version > 0 && l.Items != s.gopher.Bag {
		l.Version, l.Items = l.Version+1, s.gopher.Bag
	}
}

func (s *seat) result() bus.Result {
	s.dateBag()
	t, items := s.gopher.Tally, make([]byte, len(s.Lease.Items))
	for kind, count := range s.Lease.Items {
		items[kind] = byte(count)
	}
	return bus.Result{
		Stint: s.Stint.ID, Player: s.Identity.Player,
		Totals: bus.Totals{
			Kills: t.Kills, Deaths: t.Deaths, BestStreak: t.BestStreak, Shots: t.Shots, Hits: t.Hits,
			Seconds: uint32(s.Stint.Played / time.Second),
		},
		Bag: bus.Bag{Lease: s.Lease.ID, Version: s.Lease.Version, Items: items},
	}
}

// receiveBag merges the stored items into what the gopher has picked up meanwhile.
func (r *room) receiveBag(s *seat, stored []byte) {
	var items war.Bag
	for kind, count := range stored[:min(len(stored), len(items))] {
		items[kind] = uint16(count)
	}
	r.world.Give(s.gopher, items)
	s.Lease.Version, s.Lease.Items = 1, s.gopher.Bag
	r.journal.note(s)
}
