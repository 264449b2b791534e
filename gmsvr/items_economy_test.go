package gmsvr

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/client"
	"github.com/gopherwar/gopherwar/proto/link"
)

func TestItemsAreNeitherCopiedNorLost(t *testing.T) {
	seen := map[string]int{}
	seeds := []uint64{56, 241, 280} // these reach a rare end: a ticket with unsaved items that no room takes
	for seed := range uint64(20) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e := newEconomy(t, seed)
				for range 10 {
					for range 25 {
						e.act(pick(e, e.players))
					}
					e.audit(seen)
				}
			})
		})
	}
	for _, where := range []string{"lying", "held", "stored", "used"} {
		if seen[where] < 100 {
			t.Errorf("the audits found only %d items %s", seen[where], where)
		}
	}
}

// economy is random play in three rooms, of which the first has no skills, with the test as relay, bus and save server.
type economy struct {
	*stage
	random  *rand.Rand
	rooms   []*openRoom
	players []*trader
	save    modelSave
	late    []bus.Report // timed out, but still on their way
	// stranded are the leases of tickets that no room took. Only the save server's patience ends them.
	stranded []string
	// abandoned counts the items of seats that were given up with no account's bag to take them.
	abandoned int
}

type trader struct {
	*fakeClient
	at *openRoom
}

func pick[T any](e *economy, from []T) T { return from[e.random.IntN(len(from))] }

func newEconomy(t *testing.T, seed uint64) *economy {
	e := &economy{stage: &stage{t: t}, random: rand.New(rand.NewPCG(seed, 0))}
	e.save = modelSave{accounts: map[string]*modelAccount{"Ann": {}, "Bob": {}}, ended: map[string]bool{}}
	for id := range proto.ServerID(3) {
		e.rooms = append(e.rooms, e.startOpenRoom(id+1, e.random.Uint64(), withSettings(func(s *Settings) {
			s.Skills, s.ItemEvery, s.PickupTime, s.HoldSeconds = id > 0, 100, 40, 3600
		})))
	}
	for range 4 {
		p := &trader{}
		e.arrive(p)
		e.players = append(e.players, p)
	}
	return e
}

func (e *economy) arrive(p *trader) {
	p.at = pick(e, e.rooms)
	p.fakeClient = p.at.via.player(500, 500)
}

func (e *economy) act(p *trader) {
	if p.closed != "" {
		p.disconnect()
		e.arrive(p)
	}
	if !p.world.Alive() && e.random.IntN(4) > 0 {
		p.spawn(proto.Spawn{})
	}
	pick(e, []func(*trader){
		e.fetch, e.fetch, e.fetch, e.fetch, e.fetch, e.use, e.use, e.attack, e.attack, e.report, e.report, e.report,
		e.transfer, e.transfer, e.resume, e.login, e.logout, e.leave, e.crash,
	})(p)
}

func (e *economy) fetch(p *trader) {
	if ids := slices.Sorted(maps.Keys(p.world.Items)); len(ids) > 0 {
		item := p.world.Items[pick(e, ids)]
		p.move(int(item.X), int(item.Y))
	}
	e.pass(time.Duration(e.random.IntN(200)) * time.Millisecond)
}

func (e *economy) use(p *trader) {
	p.send(proto.TypeSkill, client.Skill(0, pick(e, []proto.SkillID{proto.SkillHeal, proto.SkillBurst, proto.SkillShield}), 0).Body)
}

func (e *economy) attack(p *trader) {
	if ids := slices.Sorted(maps.Keys(p.world.Gophers)); len(ids) > 0 {
		target := *p.world.Gophers[pick(e, ids)]
		p.fire(pick(e, []proto.ShotKind{proto.Bomb, proto.Missile, proto.Missile}), target.X-200, target.Y)
		if target.ID == p.world.Self {
			p.move(int(target.X), int(target.Y))
		}
		e.pass(time.Duration(e.random.IntN(400)) * time.Millisecond)
	}
}

// report takes one room's exchange with the save server a step further, over a bus that delays and loses.
func (e *economy) report(*trader) {
	r := pick(e, e.rooms)
	switch luck := e.random.IntN(8); {
	case r.receipt != nil:
		r.receipt()
	case luck == 0:
		r.look(func(p *room) {
			report, _ := owedReport(p)
			e.late = append(e.late, report)
		})
	case luck == 1 && len(e.late) > 0:
		e.save.store(pick(e, e.late))
	case luck == 2:
		e.ask(r)
		r.receipt = nil
	case luck == 3:
		e.ask(r)
	default:
		e.ask(r)
		r.receipt()
	}
}

func (e *economy) ask(r *openRoom) {
	r.look(func(p *room) {
		report, paid := owedReport(p)
		receipt := e.save.store(report)
		r.receipt = func() {
			r.receipt = nil
			r.look(func(p *room) { p.takeReceipt(report, receipt, paid) })
		}
	})
}

func (e *economy) transfer(p *trader) {
	from, to := p.at, pick(e, e.rooms)
	if from == to {
		return
	}
	join := p.envelope(proto.Join{})
	join.Vouched, join.Follow = p.identity.Account != "", e.random.IntN(2) == 0
	onward := link.Onward{Room: to.config.ID, Token: join.Token}
	from.via.tell(link.OpDepart, p.id, onward)
	join.Ticket = p.ticket
	// Meanwhile the others play on.
	if other := pick(e, e.players); other != p && other.closed == "" {
		pick(e, []func(*trader){e.fetch, e.attack, e.report, e.login})(other)
	}
	if e.random.IntN(6) == 0 && p.closed == "" {
		from.via.tell(link.OpStay, p.id, nil)
		return
	}
	there := to.via.connect()
	to.via.tell(link.OpJoin, there.id, join)
	if there.welcomes == 0 { // a newer login is there already
		there.disconnect()
		from.via.tell(link.OpStay, p.id, nil)
		if p.closed != "" {
			e.stranded = append(e.stranded, decode[ticket](e.stage, join.Ticket).Lease.ID)
		}
		return
	}
	p.disconnect()
	if e.random.IntN(6) == 0 {
		e.crashRoom(pick(e, []*openRoom{from, to}))
	}
	from.via.tell(link.OpArrived, 0, link.Arrived{Token: p.token, Onward: onward})
	p.fakeClient, p.at = there, to
}

func (e *economy) resume(p *trader) {
	p.disconnect()
	if e.random.IntN(3) == 0 {
		e.crashRoom(p.at)
	}
	p.fakeClient = p.at.via.resume(p.token)
}

func (e *economy) login(p *trader) {
	name := pick(e, []string{"Ann", "Bob"})
	e.identify(p, name, link.Identity{Player: name, Account: name, Login: e.save.accounts[name].login + 1})
}

func (e *economy) logout(p *trader) {
	if name := p.identity.Account; name != "" {
		e.serial++
		e.identify(p, name, link.Identity{Player: fmt.Sprint("guest-", e.serial)})
	}
}

// identify ends the account's logins so far, and gives the player its new identity.
func (e *economy) identify(p *trader, name string, identity link.Identity) {
	account := e.save.accounts[name]
	account.login++
	revocation := bus.Revocation{Player: name, Login: account.login, Spare: link.Session{Relay: p.via.name, ID: p.id}}
	news := []func(){func() {
		p.identity = identity
		p.via.tell(link.OpIdentify, p.id, identity)
	}}
	for _, r := range e.rooms {
		news = append(news, func() { r.look(func(p *room) { p.applyRevocation(revocation) }) })
	}
	for _, at := range e.random.Perm(len(news)) {
		news[at]()
	}
}

func (e *economy) leave(p *trader) {
	p.at.look(func(r *room) {
		if s := r.seats.byID[p.welcome.ID]; s.Lease.Version == 0 {
			e.abandoned += itemsIn(s.gopher.Bag[:])
		}
	})
	p.send(proto.TypeLeave, nil)
	p.disconnect()
	e.arrive(p)
}

func (e *economy) crash(p *trader) { e.crashRoom(p.at) }

func (e *economy) crashRoom(r *openRoom) {
	r.die(time.Duration(e.random.IntN(150))*time.Millisecond, e.random.Uint64())
	r.relink(r.via)
}

func itemsIn[Count uint8 | uint16](bag []Count) (sum int) {
	for _, count := range bag {
		sum += int(count)
	}
	return sum
}

// audit lets the save server catch up, and then, with the clock standing still, counts every item.
func (e *economy) audit(seen map[string]int) {
	for round := range 6 {
		if round < 2 {
			e.pass(2 * choresEvery) // for rooms to end the logins that receipts show to be over
		}
		for _, r := range e.rooms {
			e.ask(r)
			r.receipt()
		}
		e.save.giveUpOn(e.stranded)
	}
	for _, report := range e.late {
		e.save.store(report)
	}
	found, made := map[string]int{"abandoned": e.abandoned}, 0
	leased := map[string]war.Bag{}
	for _, r := range e.rooms {
		ledger := r.total()
		made, found["used"], found["rotted"] = made+ledger.Made, found["used"]+ledger.Used, found["rotted"]+ledger.Rotted
		r.look(func(p *room) {
			found["lying"] += len(p.world.Ground().Items)
			for _, s := range p.seats.byID {
				if !s.Arrived {
					found["held"] += itemsIn(s.gopher.Bag[:])
					leased[s.Lease.ID] = s.gopher.Bag
				}
			}
		})
	}
	for name, a := range e.save.accounts {
		if bag, held := leased[a.lease]; a.lease == "" {
			found["stored"] += itemsIn(a.items)
		} else if !held || itemsIn(a.items) != itemsIn(bag[:]) {
			e.t.Fatalf("%s's stored bag is %v, and its lease (held: %v) has %v", name, a.items, held, bag)
		}
	}
	for where, count := range found {
		made, seen[where] = made-count, seen[where]+count
	}
	equal(e.stage, fmt.Sprint("items made less those in ", found), made, 0)
	e.auditKits()
}

func (e *economy) auditKits() {
	for _, p := range e.players {
		if p.closed == "" && p.at.config.Settings.Skills {
			var bag war.Bag
			p.at.look(func(r *room) { bag = r.seats.byID[p.welcome.ID].gopher.Bag })
			shown := war.Bag{uint16(p.world.Holds(proto.Carrot)), uint16(p.world.Holds(proto.Firecracker))}
			equal(e.stage, "the bag that a player is shown", shown, bag)
		}
	}
}
