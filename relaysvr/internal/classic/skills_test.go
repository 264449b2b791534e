package classic

import (
	"testing"

	"github.com/gopherwar/gopherwar/proto"
)

func shotInSlot(slot uint8, vx, vy int16) []byte {
	return record(proto.Fired{Owner: other, Slot: slot, X: 100, Y: 100, VX: vx, VY: vy, Life: 9})
}

func TestEachFurtherSlotFliesAndEndsUnderAnIDOfItsOwn(t *testing.T) {
	s := playing(t)
	wantLines(t, s.hears(shotInSlot(0, 20, 0), shotInSlot(2, 0, 20), shotInSlot(3, 20, 0), shotInSlot(6, -16, 12)),
		"bullet 1025 100 100 1 false", "bullet 201025 100 100 0 false", "bullet 301025 100 100 1 false", "bullet 601025 100 100 3 false")
	wantLines(t, s.hears(record(proto.Missed{Owner: other, Slot: 2}), record(proto.Hit{Target: me, Owner: other, Slot: 3, Life: 4}), tick),
		"miss 201025 false", "hit 1024 301025 4 false", "bullet 1025 120 100 1 false", "bullet 601025 84 112 3 false")
	wantLines(t, s.hears(record(proto.Hit{Target: me, Owner: other, Slot: 6})), "dead 1024 601025 false")
}

func TestNewLinkClearsFurtherSlotsToo(t *testing.T) {
	s := playing(t)
	s.hears(shotInSlot(2, 0, 20), shotInSlot(6, 20, 0))
	lines, _ := s.link(me, gopher(me, "Ann", 5))
	wantLines(t, lines, "miss 201025 false", "miss 601025 false", "dead 1025")
}

func TestOfSkillsAndItemsOnlyAnothersHealShows(t *testing.T) {
	s := playing(t)
	wantLines(t, s.hears(
		record(proto.Item{ID: 1}), record(proto.Taken{Item: 1, By: other}), record(proto.Effect{ID: other, Steps: 9}),
		record(proto.Used{ID: other, Skill: proto.SkillHeal, Target: me}), gopher(me, "Ann", 4), gopher(other, "Bob", 3),
	), "show 1025 1 2 3 Bob none")
	wantLines(t, s.page.Answer(nil, proto.MapPacket(proto.TypeKit, proto.Kit{Bag: []int{1}}).Append(nil)))
}
