package gmsvr

import (
	"cmp"
	"slices"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/link"
)

// join gives the session a seat: the one that its token names, the one that it has, or a new one.
func (r *room) join(s *session, join link.Join) {
	if err := r.trySeat(s, join); err != nil {
		why := proto.AsError(err).About(r.config.ID, proto.TypeJoin)
		r.publish()
		if join.Rejoin != "" {
			s.relay.conn.Add(link.OpLeft, s.id, nil)
			r.send(s, why.Packet())
		} else {
			s.relay.conn.AddMap(link.OpRefused, s.id, why)
		}
	}
}

func (r *room) trySeat(s *session, join link.Join) error {
	request, err := proto.DecodeJoin(join.Body)
	if err != nil {
		return err
	}
	if join.Token == "" {
		return proto.Errorf(proto.CodeBadPacket, "the relay gave no token for a new seat")
	}
	asked := join.Rejoin == ""
	seat := r.seats.byToken[cmp.Or(join.Rejoin, request.Resume)]
	resumed := seat != nil && seat.opensFor(join.Identity)
	switch {
	case r.outdated(join.Identity):
		r.dismiss(s, bus.ErrLoginEnded)
		return nil
	case r.overtaken(s, join, seat):
		r.dismiss(s, errReplaced)
		return nil
	case resumed && seat.Onward != nil && seat.Holder != s.holder() || resumed && seat.Arrived:
		r.redirect(s, seat)
		return nil
	case resumed:
	case s.seat != nil:
		// A join to the same room is a return to watching.
		seat = s.seat
		r.withdraw(seat)
		seat.Playing = false
	default:
		if seat, err = r.newSeat(join); err != nil {
			return err
		}
		resumed = request.Resume == join.Token
	}
	if join.Vouched || seat.Revoked {
		r.identify(seat, join.Identity)
	}
	if g := seat.gopher; request.Name != "" && !g.Account && !seat.Playing {
		g.Name = proto.CleanName(request.Name)
	}
	r.occupy(seat, s, join.Address)
	r.welcome(s, asked, resumed)
	return nil
}

// overtaken reports whether a newer connection has got the player while this join was on its way. Seat is the one that it names.
func (r *room) overtaken(s *session, join link.Join, seat *seat) bool {
	switch {
	case join.Rejoin == "":
		return seat == nil && r.seats.byToken[join.Token] != nil
	case seat == nil:
		return r.seats.byPlayer[join.Identity.Player] != nil
	default:
		return seat.Holder != s.holder() || seat.Arrived || !seat.opensFor(join.Identity)
	}
}

var errReplaced = proto.Errorf(proto.CodeReplaced, "a newer connection has taken this seat; do not reconnect by yourself")

// occupy seats the session, and brings a playing gopher back into the arena.
func (r *room) occupy(seat *seat, s *session, address string) {
	if old := seat.session; old != nil && old != s {
		old.seat = nil
		r.dismiss(old, errReplaced)
	}
	if s.seat != nil && s.seat != seat {
		r.discard(s.seat)
	}
	r.endVisit(s)
	r.seats.release(seat)
	s.seat, seat.session, seat.Holder, seat.address = seat, s, s.holder(), address
	r.stay(seat)
	seat.acknowledged.Stint, r.results.urgent = "", r.results.urgent || seat.Stint.ID != "" // its login may have ended meanwhile
	r.world.Charge(seat.gopher, proto.Uncharged)
	if seat.Playing && !seat.gopher.Present() {
		if seat.turnedAway = r.admit(seat, seat.Rules); seat.turnedAway == nil {
			r.world.Enter(seat.gopher)
		} else {
			seat.Playing = false
		}
	}
	r.journal.note(seat)
}

// welcome owes the session a welcome. Those of one flush share a snapshot, and it shows all of them.
func (r *room) welcome(s *session, asked, resumed bool) {
	s.asked, s.resumed = s.asked || asked, resumed
	if !s.owedWelcome {
		s.owedWelcome, r.welcomes = true, append(r.welcomes, s)
	}
}

func (r *room) sendWelcomes() {
	if len(r.welcomes) == 0 {
		return
	}
	r.publish()
	var snapshot war.Stream
	r.world.Snapshot(&snapshot)
	var served []*relay
	for _, s := range r.welcomes {
		if s.seat != nil {
			if !slices.Contains(served, s.relay) {
				served = append(served, s.relay)
				s.relay.conn.Add(link.OpSnapshot, 0, snapshot.Bytes())
			}
			r.sendWelcome(s)
		}
		s.owedWelcome, s.asked = false, false
	}
	r.welcomes = nil
}

func (r *room) sendWelcome(s *session) {
	seat := s.seat
	s.subscribe(link.TopicPlayers)
	s.relay.conn.AddMap(link.OpJoined, s.id, link.Joined{
		Identity: seat.Identity, Token: seat.Token, Key: uint32(seat.ID), Asked: s.asked,
		Welcome: proto.EncodeMap(proto.Welcome{
			Version: proto.Version, Room: r.config.ID, ID: seat.ID, Tick: uint32(r.world.Now()),
			Rules: r.world.Rules(), Skills: r.world.SkillRules(), Resume: seat.Token, Resumed: s.resumed,
		}),
	})
	seat.kit = war.Kit{}
	r.sendKit(seat)
	if seat.turnedAway != nil {
		r.refuse(s, proto.TypeSpawn, seat.turnedAway)
		seat.turnedAway = nil
	}
}
