package client

import (
	"encoding/hex"
	"reflect"
	"testing"

	"github.com/gopherwar/gopherwar/proto"
)

func skilledDuel(t *testing.T) *World {
	t.Helper()
	return apply(t, new(World),
		proto.MapPacket(proto.TypeWelcome, proto.Welcome{Room: 3, ID: ann, Skills: new(proto.DefaultSkillRules())}),
		entered(ann, 5), entered(bob, 5), record(proto.Effect{ID: bob, Skill: proto.SkillShield, Steps: 9}),
		record(proto.Item{ID: 1, X: 5, Y: 6}), record(proto.Item{ID: 2, Kind: proto.Firecracker}),
		proto.MapPacket(proto.TypeKit, proto.Kit{Bag: []int{0, 2}, Cooldowns: []int{100}}))
}

func TestItemsEffectsAndTheKitAreMirrored(t *testing.T) {
	w := skilledDuel(t)
	if *w.Skills != proto.DefaultSkillRules() || !w.Under(bob, proto.SkillShield) || w.Under(ann, proto.SkillShield) ||
		len(w.Items) != 2 || w.Holds(proto.Firecracker) != 2 || w.Holds(9) != 0 {
		t.Errorf("the world is %+v", w)
	}
	before := w.Clone()
	w.Kit.Bag[0], w.Skills.BagSize = 7, 7
	apply(t, w, record(proto.Taken{Item: 2, By: bob}), record(proto.Effect{ID: bob, Skill: proto.SkillShield}),
		record(proto.Effect{ID: 9, Steps: 9}), proto.MapPacket(proto.TypeKit, proto.Kit{}))
	if len(w.Effects) != 0 || len(w.Items) != 1 || w.Items[1].Y != 6 || w.Holds(proto.Firecracker) != 0 {
		t.Errorf("the world became %+v", w)
	}
	if !reflect.DeepEqual(before, skilledDuel(t)) {
		t.Error("a clone changed with its original")
	}
	if w = apply(t, before, welcome(1, "")...); w.Skills != nil || len(w.Items)+len(w.Effects)+len(w.Kit.Bag) != 0 {
		t.Errorf("after a welcome the world is %+v", w)
	}
}

func TestMalformedSkillPacketsChangeNothing(t *testing.T) {
	w := skilledDuel(t)
	for _, typ := range []proto.Type{proto.TypeItems, proto.TypeTaken, proto.TypeEffect, proto.TypeKit} {
		if w.Apply(proto.Packet{Type: typ, Body: []byte{0x81}}) == nil || !reflect.DeepEqual(w, skilledDuel(t)) {
			t.Errorf("a malformed %#x was taken", typ)
		}
	}
}

func TestJumpAndSkillRequests(t *testing.T) {
	for want, r := range map[string]proto.Request{"000300020000ffff00020000": Jump(3, -1, 2), "00040003000000020401": Skill(4, proto.SkillHeal, bob)} {
		if got := hex.EncodeToString(r.Append(nil)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
