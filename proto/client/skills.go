package client

import "github.com/gopherwar/gopherwar/proto"

// Jump moves the gopher to x, y with a jump. In a room with skills that is a hop, which may be refused.
func Jump(room proto.ServerID, x, y int) proto.Request {
	jump := Move(room, x, y)
	jump.Type = proto.TypeJump
	return jump
}

// Skill uses a skill on the gopher toID, which is 0 for a skill without a target or a heal of oneself.
func Skill(room proto.ServerID, skill proto.SkillID, toID uint16) proto.Request {
	return proto.Packet{Type: proto.TypeSkill, Body: proto.Skill{SkillID: uint16(skill), ToID: toID}.Append(nil)}.To(room)
}

// Jump moves the gopher to x, y with a jump. A refusal reaches OnPacket.
func (p *Player) Jump(x, y int) {
	p.act(func(room proto.ServerID) proto.Request { return Jump(room, x, y) })
}

// Skill uses a skill on the gopher toID. A refusal reaches OnPacket.
func (p *Player) Skill(skill proto.SkillID, toID uint16) {
	p.act(func(room proto.ServerID) proto.Request { return Skill(room, skill, toID) })
}

// EffectKey names a skill that is on a gopher.
type EffectKey struct {
	Gopher uint16
	Skill  proto.SkillID
}

// Under reports whether a lasting skill, such as a shield, is on the gopher.
func (w *World) Under(gopher uint16, skill proto.SkillID) bool {
	return w.Effects[EffectKey{gopher, skill}]
}

// Holds counts the items of a kind in this client's bag.
func (w *World) Holds(kind proto.ItemKind) int {
	if int(kind) >= len(w.Kit.Bag) {
		return 0
	}
	return w.Kit.Bag[kind]
}

// A used packet is an event and leaves no trace: what the skill does follows in other packets.
func (w *World) applySkills(p proto.Packet) error {
	switch p.Type {
	case proto.TypeItems:
		return proto.EachRecord(p.Body, func(r proto.Item) { w.Items[r.ID] = r })
	case proto.TypeTaken:
		return proto.EachRecord(p.Body, func(r proto.Taken) { delete(w.Items, r.Item) })
	case proto.TypeEffect:
		return proto.EachRecord(p.Body, w.effect)
	case proto.TypeKit:
		return w.kit(p.Body)
	default:
		return nil
	}
}

func (w *World) effect(r proto.Effect) {
	if key := (EffectKey{r.ID, r.Skill}); r.Steps > 0 && w.Gophers[r.ID] != nil {
		w.Effects[key] = true
	} else {
		delete(w.Effects, key)
	}
}

func (w *World) kit(body []byte) error {
	var kit proto.Kit
	if err := proto.DecodeMap(body, &kit); err != nil {
		return err
	}
	w.Kit = kit
	return nil
}
