package skilltest

import (
	"maps"
	"strings"
	"testing"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

func TestBagAndCooldownLastThroughACrashAResumeAndTransfers(t *testing.T) {
	t.Parallel()
	s := startBrisk(t)
	p := connect(t, s).enter(3)
	p.fetch(proto.Carrot)
	bag := p.fetch(proto.Firecracker)
	p.send(client.Skill(3, proto.SkillShield, 0))
	p.until("the shield, and a full ground", func() bool { return p.Under(p.Self, proto.SkillShield) && len(p.Items) == p.Skills.ItemCount })
	check := func(after string) {
		t.Helper()
		p.waitForBag(bag)
		p.send(client.Skill(p.Room, proto.SkillShield, 0))
		if answer := proto.Describe(p.next(proto.TypeError)); !strings.Contains(answer, "cooling down") || p.Kit.Cooldowns[proto.SkillShield] < 500_000 {
			t.Errorf("after %s the kit is %+v, and a shield gets %s", after, p.Kit, answer)
		}
	}

	lying := maps.Clone(p.Items)
	s.Kill("gmsvr3")
	p.next(proto.TypeReady)
	if check("a crash"); !maps.Equal(p.Items, lying) {
		t.Errorf("the ground was %v, and is %v", lying, p.Items)
	}

	_ = p.conn.Close()
	token := p.welcome.Resume
	p = connect(t, s)
	p.send(client.Join(3, proto.Join{Resume: token}))
	check("a resume")

	p.enter(1).send(client.Skill(1, proto.SkillBurst, 0))
	if p.sync(); len(p.Kit.Bag)+len(p.Shots) > 0 {
		t.Errorf("room 1 shows the kit %+v and the shots %v", p.Kit, p.Shots)
	}
	s.Kill("gmsvr1")
	p.next(proto.TypeReady)
	p.enter(4)
	check("a way through room 1")
}

func TestAnAccountsBagIsThereAtTheNextLogin(t *testing.T) {
	t.Parallel()
	const name, password = "Ann", "correct horse"
	s := startBrisk(t)
	first := connect(t, s).enter(3)
	first.fetch(proto.Carrot) // as a guest
	first.send(client.Register(name, password))
	first.next(proto.TypeAccount)
	bag := first.fetch(proto.Firecracker)
	first.send(client.Leave(3))
	first.next(proto.TypeLeft)

	login := func(room proto.ServerID) *player {
		p := connect(t, s)
		p.send(client.Login(name, password))
		p.next(proto.TypeAccount)
		p.enter(room).waitForBag(bag)
		return p
	}
	second := login(4)
	second.send(client.Skill(4, proto.SkillBurst, 0))
	bag[proto.Firecracker]--
	second.waitForBag(bag)

	third := login(3) // takes the bag from a seat that is still playing
	third.send(client.Logout())
	third.waitForBag([]int{0, 0})
	login(4)
}
