package gmsvr

import (
	"math"
	"slices"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/link"
)

// seat is a player's place in the room, from its join until it leaves or its hold runs out.
type seat struct {
	ticket     // its Gopher is as last saved
	gopher     *war.Gopher
	session    *session  // nil while the seat is held
	heldSince  time.Time // zero unless it is held
	address    string
	turnedAway error // why its gopher could not come back, until the session is told
	noted      bool  // see journal.note

	kit           war.Kit     // as its session was last told
	listed        bus.Present // as in the last roster, less its place
	acknowledged  bus.Result
	newestLogin   uint64 // of its account, by the last receipt
	newestLoginAt time.Time
}

// seating finds seats, and gives out ids.
type seating struct {
	byID     map[uint16]*seat
	byToken  map[string]*seat
	byPlayer map[string]*seat
	held     []*seat // oldest first
	lastID   uint16
}

func newSeating() seating {
	return seating{byID: map[uint16]*seat{}, byToken: map[string]*seat{}, byPlayer: map[string]*seat{}, lastID: math.MaxUint16}
}

func (t *seating) add(s *seat) {
	t.byID[s.ID], t.byToken[s.Token] = s, s
	if !s.Arrived && !s.Revoked {
		t.byPlayer[s.Identity.Player] = s
	}
}

func (t *seating) release(s *seat) {
	if !s.heldSince.IsZero() {
		at := slices.Index(t.held, s)
		t.held, s.heldSince = slices.Delete(t.held, at, at+1), time.Time{}
	}
}

// onlyWatched reports whether the seat is that of a guest who has never spawned.
func (s *seat) onlyWatched() bool {
	return s.gopher.Life == 0 && s.gopher.Deaths == 0 && !s.gopher.Account
}

// leastMissed returns the held seat to give up first, so that whoever floods the room with seats loses only its own.
func (t *seating) leastMissed() *seat {
	if at := slices.IndexFunc(t.held, (*seat).onlyWatched); at >= 0 {
		return t.held[at]
	}
	counts := map[string]int{}
	most := t.held[0].address
	for _, s := range t.held {
		if counts[s.address]++; counts[s.address] > counts[most] {
			most = s.address
		}
	}
	return t.held[slices.IndexFunc(t.held, func(s *seat) bool { return s.address == most })]
}

// nextID returns the next id in turn that is not in use.
func (r *room) nextID() (id uint16, ok bool) {
	if len(r.seats.byID)+len(r.plain.visitors) > math.MaxUint16-proto.FirstGopher {
		return 0, false
	}
	for id = r.seats.lastID; ; {
		id = max(id+1, proto.FirstGopher)
		if r.seats.byID[id] == nil && r.plain.visitors[id] == nil {
			r.seats.lastID, r.journal.headerNoted = id, true
			return id, true
		}
	}
}

// newSeat makes a seat for a newcomer, who may bring a ticket from another room.
func (r *room) newSeat(join link.Join) (*seat, error) {
	t := ticket{Identity: join.Identity}
	if len(join.Ticket) > 0 {
		brought, err := decodeTicket(join.Ticket)
		if err != nil {
			return nil, proto.Errorf(proto.CodeRefused, "room %d cannot take you over (%v); leave your room first to join it afresh", r.config.ID, err)
		}
		if brought.Revoked {
			return nil, bus.ErrLoginEnded
		}
		t = brought.forAnotherRoom()
		t.Playing = join.Follow && brought.Playing
		if t.Unhurt {
			t.Gopher.Life = uint16(r.world.Rules().MaxLife)
		}
	}
	id, ok := r.nextID()
	if !ok {
		return nil, proto.Errorf(proto.CodeRoomFull, "room %d has no id left, even for a watcher; join another room", r.config.ID)
	}
	r.displace(t.Identity, link.Onward{Room: r.config.ID, Token: join.Token})
	t.ID, t.Token = id, join.Token
	return r.seatFor(t), nil
}

func (r *room) seatFor(t ticket) *seat {
	s := &seat{ticket: t, gopher: r.world.Load(t.ID, t.Identity.Player, t.Gopher)}
	r.seats.add(s)
	r.dress(s)
	return s
}

func (r *room) withdraw(s *seat) {
	r.noteHealth(s)
	r.world.Withdraw(s.gopher)
}

func (r *room) noteHealth(s *seat) {
	if s.gopher.Present() {
		s.Unhurt = int(s.gopher.Life) == r.world.Rules().MaxLife
	}
}

// vacate takes the seat's gopher out of the arena, and its session out of the seat.
func (r *room) vacate(s *seat) {
	r.withdraw(s)
	if s.session != nil {
		s.session.seat, s.session = nil, nil
	}
	r.seats.release(s)
	r.journal.note(s)
}

// hold keeps the seat for a resume.
func (r *room) hold(s *seat) {
	r.vacate(s)
	r.startHold(s)
	if len(r.seats.held) > r.config.Settings.HeldSeats {
		r.discard(r.seats.leastMissed())
	}
}

func (r *room) startHold(s *seat) {
	s.heldSince, r.seats.held = r.now, append(r.seats.held, s)
}

func (r *room) discard(s *seat) {
	r.vacate(s)
	r.endStint(s, s.Onward == nil)
	delete(r.seats.byID, s.ID)
	delete(r.seats.byToken, s.Token)
	r.unlist(s)
}

func (r *room) expireSeats() {
	hold := time.Duration(r.config.Settings.HoldSeconds) * time.Second
	for len(r.seats.held) > 0 && r.now.Sub(r.seats.held[0].heldSince) > hold {
		r.discard(r.seats.held[0])
	}
}
