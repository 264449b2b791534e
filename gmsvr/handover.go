package gmsvr

import (
	"maps"
	"slices"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// collectOffer keeps a relay's first message, which holds its copy of the room's State and the sessions that wait for it.
func (r *room) collectOffer(m mail) {
	if len(r.offers) == 0 {
		r.liveAt = r.now.Add(r.config.RestoreWait)
	}
	r.offers = append(r.offers, m)
}

// restore carries on from the newest State on offer. From then on the room is live, and takes no other.
func (r *room) restore() {
	var newest link.State
	for _, m := range r.offers {
		var offered link.State
		for op := range m.message.Ops() {
			offered.Apply(op)
		}
		if offered.Stamp.After(newest.Stamp) {
			newest = offered
		}
	}
	r.load(newest)
	offers := r.offers
	r.offers, r.live = nil, true
	for _, m := range offers {
		r.open(m)
	}
}

func (r *room) load(state link.State) {
	// A clock that was set back must not make this process look older than the last.
	r.journal.stamp.Incarnation = max(r.journal.stamp.Incarnation, state.Stamp.Incarnation+1)
	for _, key := range slices.Sorted(maps.Keys(state.Entries)) {
		switch value := state.Entries[key]; {
		case key == headerKey:
			r.loadHeader(value)
		case key < firstDebtKey:
			r.loadSeat(key, value)
		default:
			r.loadDebt(key, value)
		}
	}
	if seats := len(r.seats.byID); seats > 0 {
		r.log.Info("took over from an earlier process", "seats", seats)
	}
}

func (r *room) loadHeader(encoded []byte) {
	var h header
	if err := proto.DecodeMap(encoded, &h); err != nil {
		r.log.Error("the items on the ground are lost", "cause", err)
		return
	}
	r.seats.lastID = h.LastID
	r.world.LoadGround(h.Ground)
}

func (r *room) loadSeat(key uint32, encoded []byte) {
	t, err := decodeTicket(encoded)
	if err != nil {
		r.log.Error("a seat is lost", "id", key, "cause", err)
		return
	}
	r.startHold(r.seatFor(t))
}

// handOver gives the relays the room's exact state, and waits until they have read it.
func (r *room) handOver(deadline time.Time) {
	r.journalPlaces()
	r.flush()
	waiting := map[*relay]bool{}
	for _, relay := range r.registry.relays {
		relay.conn.Finish(deadline)
		waiting[relay] = true
	}
	timeout := time.NewTimer(time.Until(deadline))
	defer timeout.Stop()
	for len(waiting) > 0 {
		select {
		case m := <-r.mailbox:
			if m.err != nil {
				delete(waiting, m.from)
			} else {
				m.from.handled <- struct{}{}
			}
		case <-timeout.C:
			return
		}
	}
}
