package war

import (
	"strings"
	"testing"

	"github.com/gopherwar/gopherwar/proto"
)

// newSkillArena has skills, and no items but those that a test lays.
func newSkillArena(t *testing.T, changes ...func(*proto.Rules)) *arena {
	a, rules := newArena(t, changes...), proto.DefaultSkillRules()
	rules.ItemCount = 0
	a.EnableSkills(rules)
	return a
}

func (a *arena) useSkill(g *Gopher, id proto.SkillID, toID uint16) {
	a.t.Helper()
	equal(a.t, "skill", a.UseSkill(g, proto.Skill{SkillID: uint16(id), ToID: toID}), nil)
}

func TestSkillDoesNothingInAnArenaWithoutSkills(t *testing.T) {
	a := newArena(t)
	a.useSkill(a.spawn(0, 0), proto.SkillShield, 0)
	a.want()
}

func TestShotsPassUnderAHopFor400ms(t *testing.T) {
	a := newSkillArena(t, mines)
	g := a.spawn(0, 0)
	a.shoot(g, proto.Bomb, proto.Up, 500, 500)
	equal(t, "jump", a.Jump(g, 500, 500), nil)
	a.steps(20)
	a.wantOutcomes()
	a.Step()
	a.wantOutcomes(proto.Hit{Target: 1, Owner: 1, Life: 4})
	a.steps(150 - 21 - 1)
	equal(t, "refused and unmoved within 3 s", a.Jump(g, 1, 1) != nil && g.X == 500, true)
	a.Step()
	equal(t, "jump", a.Jump(g, 1, 1), nil)
}

func TestShieldTurnsOneHitIntoAMissWithin1500ms(t *testing.T) {
	for wait, want := range map[int][]any{
		74: {proto.Missed{Owner: 1, Slot: 1}, proto.Hit{Target: 2, Owner: 1, Life: 4}},
		75: {proto.Hit{Target: 2, Owner: 1, Slot: 1, Life: 1}, proto.Hit{Target: 2, Owner: 1}},
	} {
		a := newSkillArena(t, mines)
		g, target := a.spawn(0, 0), a.spawn(500, 500)
		a.useSkill(target, proto.SkillShield, 0)
		a.steps(wait)
		a.shoot(g, proto.Bomb, proto.Up, 500, 500)
		a.shoot(g, proto.Missile, proto.Up, 500, 500)
		a.Step()
		a.wantOutcomes(want...)
	}
}

func TestHealGivesTwoLifeUpToMaxLifeAndShowsAsEntered(t *testing.T) {
	a := newSkillArena(t)
	healer, friend := a.spawn(0, 0), a.spawn(180, 240)
	healer.Life, friend.Life, healer.Bag[proto.Carrot] = 4, 1, 2
	a.useSkill(healer, proto.SkillHeal, friend.ID)
	a.want(proto.Used{ID: 1, Skill: proto.SkillHeal, Target: 2}, proto.Entered{ID: 2, Player: "player-2", Name: "guest", X: 180, Y: 240, Life: 3})
	a.useSkill(healer, proto.SkillHeal, 0)
	equal(t, "life", healer.Life, 5)
	equal(t, "bag", healer.Bag, Bag{})
}

func TestBurstAndAimedShotFlyInSlotsOfTheirOwn(t *testing.T) {
	a := newSkillArena(t)
	g, target := a.spawn(500, 500), a.spawn(200, 900)
	g.Bag[proto.Firecracker] = 1
	bomb := func(slot uint8, vx, vy int16) proto.Fired {
		return proto.Fired{Owner: 1, Slot: slot, X: 500, Y: 500, VX: vx, VY: vy, Life: 30}
	}
	a.useSkill(g, proto.SkillBurst, 0)
	a.want(proto.Used{ID: 1, Skill: proto.SkillBurst, Target: 1}, bomb(2, 0, 20), bomb(3, 20, 0), bomb(4, 0, -20), bomb(5, -20, 0))
	a.useSkill(g, proto.SkillAimedShot, target.ID)
	a.want(proto.Used{ID: 1, Skill: proto.SkillAimedShot, Target: 2}, bomb(6, -12, 16))
	a.steps(29)
	a.wantOutcomes(proto.Hit{Target: 2, Owner: 1, Slot: 6, Life: 4})
}

func TestRefusedSkillSaysWhyAndCostsNothing(t *testing.T) {
	a := newSkillArena(t)
	g, far, dead := a.spawn(0, 0), a.spawn(301, 0), a.spawn(9, 9)
	g.Bag[proto.Carrot], far.Life, dead.Life = 1, 1, 0
	a.useSkill(g, proto.SkillShield, 0)
	a.TakeLog()
	for skill, reason := range map[proto.Skill]string{
		{SkillID: 0}: "no skill", {SkillID: 5}: "no skill", {SkillID: 257}: "no skill",
		{SkillID: 1}: "cooling down for 10s",
		{SkillID: 2}: "not hurt", {SkillID: 2, ToID: far.ID}: "too far", {SkillID: 2, ToID: dead.ID}: "no living player",
		{SkillID: 3}: "needs a firecracker",
		{SkillID: 4}: "no living player", {SkillID: 4, ToID: g.ID}: "somewhere else",
	} {
		before := *g
		if err := a.UseSkill(g, skill); err == nil || proto.AsError(err).Code != proto.CodeRefused || !strings.Contains(err.Error(), reason) {
			t.Errorf("%+v gives %v, want a refusal that says %q", skill, err, reason)
		}
		equal(t, "gopher", *g, before)
		a.want()
	}
}

func TestOneGopherWithSpaceGetsAnItemAfter300ms(t *testing.T) {
	a := newSkillArena(t)
	full, first, second := a.spawn(500, 500), a.spawn(550, 550), a.spawn(500, 500)
	full.Bag[proto.Carrot] = 3
	a.lay(proto.Carrot, 500, 500)
	a.steps(10)
	a.Move(second, 0, 0)
	a.Step()
	a.Move(second, 500, 500)
	a.steps(4)
	equal(t, "lying", len(a.Ground().Items), 1)
	a.steps(50)
	equal(t, "bags", [3]Bag{full.Bag, first.Bag, second.Bag}, [3]Bag{{3}, {1}, {}})
	equal(t, "idle", a.Idle(), true)
}

func TestDyingDropsTheBag(t *testing.T) {
	a := newSkillArena(t, mines, func(r *proto.Rules) { r.MaxLife = 1 })
	g := a.spawn(500, 500)
	a.Give(g, Bag{2, 1})
	a.shoot(g, proto.Bomb, proto.Up, 500, 500)
	a.steps(50)
	equal(t, "bag", g.Bag, Bag{})
	equal(t, "lying", len(a.Ground().Items), 3)
}
