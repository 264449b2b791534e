package gmsvr

import (
	"context"
	"log/slog"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// receive acts on a client's packet, and answers an error to that client alone.
func (r *room) receive(s *session, p proto.Packet, plain bool) {
	var err error
	switch p.Type {
	case proto.TypeMove, proto.TypeJump, proto.TypeSkill:
		if plain {
			r.echo(s, p)
		} else if s.seat != nil {
			err = r.act(s.seat.gopher, p)
		}
	case proto.TypeCharge, proto.TypeFire:
		if plain {
			err = r.notJoined()
		} else if s.seat != nil {
			err = r.shoot(s.seat.gopher, p)
		}
	case proto.TypeSpawn:
		err = r.spawn(s, p.Body)
	case proto.TypeLeave:
		err = r.leave(s, p.Body)
	default:
		err = proto.Errorf(proto.CodeUnknownType, "room %d knows no packet of type %#x", r.config.ID, uint16(p.Type))
	}
	if err != nil {
		r.refuse(s, p.Type, err)
	}
}

func (r *room) refuse(s *session, t proto.Type, err error) {
	r.send(s, proto.AsError(err).About(r.config.ID, t).Packet())
}

func (r *room) notJoined() error {
	return proto.Errorf(proto.CodeNotJoined, "join room %d first (%04x 0010 0000)", r.config.ID, uint16(r.config.ID))
}

func (r *room) act(g *war.Gopher, p proto.Packet) error {
	if r.log.Enabled(context.Background(), slog.LevelDebug) {
		r.log.Debug(proto.Describe(p), "gopher", g.ID)
	}
	if p.Type == proto.TypeSkill {
		return r.world.UseSkill(g, proto.DecodeSkill(p.Body))
	}
	m := proto.DecodeMove(p.Body)
	x, y := int(int16(m.X)), int(int16(m.Y))
	if p.Type == proto.TypeJump {
		return r.world.Jump(g, x, y)
	}
	r.world.Move(g, x, y)
	return nil
}

func (r *room) shoot(g *war.Gopher, p proto.Packet) error {
	if p.Type == proto.TypeCharge {
		charge, err := proto.DecodeCharge(p.Body)
		if err == nil {
			r.world.Charge(g, charge)
		}
		return err
	}
	fire, err := proto.DecodeFire(p.Body)
	if err != nil {
		return err
	}
	return r.world.Fire(g, fire)
}

func (r *room) spawn(s *session, body []byte) error {
	if s.seat == nil {
		return r.notJoined()
	}
	// Rules that the body does not name stay the room's.
	rules := r.config.Settings.Rules
	spawn := proto.Spawn{Rules: &rules}
	if err := proto.DecodeMap(body, &spawn); err != nil {
		return err
	}
	if s.seat.gopher.Alive() {
		return proto.Errorf(proto.CodeRefused, "your gopher is alive; spawn again after it has died")
	}
	if err := r.admit(s.seat, spawn.Rules); err != nil {
		return err
	}
	r.world.Spawn(s.seat.gopher, spawn)
	return nil
}

// admit makes the seat one of the room's players, if there is space. It may bring rules.
func (r *room) admit(seat *seat, rules *proto.Rules) error {
	if seat.gopher.Present() {
		return nil
	}
	if capacity := r.config.Settings.Capacity; r.world.Players() >= capacity {
		return proto.Errorf(proto.CodeRoomFull, "room %d is full (capacity %d); there is space once a player leaves, or in another room", r.config.ID, capacity)
	}
	if err := r.bringRules(rules); err != nil {
		return err
	}
	seat.Playing, seat.Rules = true, r.playersRules()
	return nil
}

func (r *room) leave(s *session, body []byte) error {
	if s.seat == nil {
		return r.notJoined()
	}
	if len(body) > 0 {
		return proto.Errorf(proto.CodeBadPacket, "a leave has no body, but this one has %d bytes", len(body))
	}
	seat := s.seat
	if !seat.gopher.Present() || s.topic != link.TopicPlayers {
		r.send(s, proto.Packet{Type: proto.TypeLeft, Body: proto.AppendRecord(nil, proto.Gone{ID: seat.ID})})
	}
	r.publish() // the others' merged moves must not follow its left
	r.discard(seat)
	r.unsubscribe(s)
	s.relay.conn.Add(link.OpLeft, s.id, nil)
	return nil
}

// sendKit tells a player of a change in its bag or cooldowns, which nobody else sees.
func (r *room) sendKit(s *seat) {
	if kit := r.world.Kit(s.gopher); kit != s.kit && s.session != nil && s.session.topic == link.TopicPlayers {
		s.kit = kit
		r.send(s.session, r.world.KitPacket(kit))
	}
}
