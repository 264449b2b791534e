package gmsvr

import (
	"github.com/hashicorp/go-msgpack/v2/codec"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto/link"
)

// In the room's link.State, each ticket is under its seat's id, and the header under this key.
const headerKey = 0

// header is what lasts of the room besides its seats.
type header struct {
	LastID uint16     `json:"lastId"`
	Ground war.Ground `json:"ground"`
}

// journal collects the lasting changes that the next message to each relay must hold, beside the packets that show them.
type journal struct {
	stamp       link.Stamp
	noted       []*seat
	headerNoted bool
	unstamped   bool           // the links have changes that no stamp dates yet
	encoder     *codec.Encoder // reused, since places are saved all the time
	encoded     []byte
}

func newJournal(incarnation uint64) journal {
	return journal{
		stamp:   link.Stamp{Incarnation: incarnation},
		encoder: codec.NewEncoderBytes(new([]byte), &codec.MsgpackHandle{WriteExt: true}),
	}
}

// note has the seat's ticket, or its removal, sent with the next message.
func (j *journal) note(s *seat) {
	if !s.noted {
		s.noted, j.noted = true, append(j.noted, s)
	}
}

func (j *journal) encode(v any) []byte {
	j.encoded = j.encoded[:0]
	j.encoder.ResetBytes(&j.encoded)
	j.encoder.MustEncode(v)
	return j.encoded
}

// journalPlaces notes what changes too often to be sent every time: places and running cooldowns.
func (r *room) journalPlaces() {
	for _, s := range r.seats.byID {
		if r.world.Save(s.gopher) != s.Gopher {
			r.journal.note(s)
		}
	}
}

func (r *room) writeJournal() {
	j := &r.journal
	for _, g := range r.world.TakeChanged() {
		if s := r.seats.byID[g.ID]; s != nil {
			j.note(s)
			r.sendKit(s)
		}
	}
	r.publishRosterChanges()
	for _, s := range j.noted {
		s.noted = false
		if current := r.seats.byID[s.ID]; current != nil {
			r.put(uint32(s.ID), r.encodeTicket(current))
		} else {
			r.remove(uint32(s.ID))
		}
	}
	if r.world.TakeGroundChanged() || j.headerNoted {
		r.put(headerKey, r.encodeHeader())
	}
	clear(j.noted)
	j.noted, j.headerNoted = j.noted[:0], false
	if !j.unstamped {
		return
	}
	j.stamp.Step++
	j.unstamped = false
	for _, relay := range r.registry.relays {
		relay.conn.AddStamp(j.stamp)
	}
}

func (r *room) remove(key uint32) {
	r.journal.unstamped = true
	for _, relay := range r.registry.relays {
		relay.conn.AddDelete(key)
	}
}

func (r *room) put(key uint32, value []byte) {
	r.journal.unstamped = true
	for _, relay := range r.registry.relays {
		relay.conn.AddPut(key, value)
	}
}

func (r *room) encodeHeader() []byte {
	return r.journal.encode(&header{LastID: r.seats.lastID, Ground: r.world.Ground()})
}

func (r *room) sendWholeState(to *relay) {
	r.journalPlaces() // the other relays must end up with the same state under the same stamp
	to.conn.AddReset()
	to.conn.AddPut(headerKey, r.encodeHeader())
	for id, s := range r.seats.byID {
		to.conn.AddPut(uint32(id), r.encodeTicket(s))
	}
	for _, d := range r.results.debts {
		to.conn.AddPut(d.key, r.journal.encode(&d.result))
	}
	to.conn.AddStamp(r.journal.stamp)
}
