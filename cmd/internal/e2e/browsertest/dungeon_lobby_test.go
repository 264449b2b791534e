package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gopherwar/gopherwar/cmd/internal/e2e/testserver"
)

// isInDungeon waits until the page has a gopher in that dungeon, and returns the room's code.
func (p *tab) isInDungeon(dungeon string, difficulty int) string {
	p.t.Helper()
	p.wait(`world.me && session.live && !shown('#lobby') && !shown('#expedition') && !shown('#invite') && !shown('#waiting') &&
		world.delve.chamber?.dungeon === %q && world.delve.chamber.difficulty === %d`, dungeon, difficulty)
	return eval[string](p, `charter.code`)
}

// hasCompany waits until the room has so many people's gophers and so many bots.
func (p *tab) hasCompany(people, bots int) {
	p.t.Helper()
	p.wait(`world.gophers.size === %d && [...world.gophers.values()].filter(({ bot }) => bot).length === %d`, people+bots, bots)
}

// reopenDungeons goes from a room to the choice of a dungeon.
func (p *tab) reopenDungeons() {
	p.t.Helper()
	p.click("#open-lobby")
	p.click("#open-dungeons")
}

// startsWaitingRun starts a run that has no gopher yet.
func (p *tab) startsWaitingRun() {
	p.t.Helper()
	p.click(`#muster [data-key=start]`)
}

func TestGoingIntoADungeonAlone(t *testing.T) {
	t.Parallel()
	p := lobbyAs(t, startServer(t, "--rooms", "1"), "Ann")
	p.click("#open-dungeons")
	p.sees("#trip-difficulty-2", "Clear Easy first")
	p.sees("#trip-difficulty-3", "Clear Hard first")
	p.click("#trip-difficulty-2")
	p.check(`$('#trip-difficulty-1 input').checked && !shown('#go-party')`)
	p.click("#go-alone")
	// A newcomer reads about the jobs with no clock running.
	p.click(`#muster [data-key="job scout"]`)
	p.check(`session.phase === 'watching' && world.round.phase === 'waiting' && !shown('#run-count') && !$('#muster .holders .name')`)
	p.startsWaitingRun()
	first := p.isInDungeon("roots", 1)
	p.wait(`world.hero?.job === 'scout' && shown('#run-count') && !shown('#muster [data-key=start]') && document.activeElement.id === 'arena'`)
	p.hasCompany(1, 3)
	p.sees("#room-name", "The Old Roots · Easy")
	p.check(`world.me.name === 'Ann' && !charter.unranked && (await (await fetch('api/games')).json()).rooms.length === 0`)

	p.reopenDungeons()
	p.click("#trip-dungeon-grotto")
	p.click("#trip-bots")
	p.reload()
	p.isInDungeon("roots", 1)
	p.reopenDungeons()
	p.wait(`shown('#expedition') && $('#trip-dungeon-grotto input').checked && !$('#trip-bots').checked`)
	// What a browser has stored must mean the same to every later version of the page.
	p.check(`localStorage['gopherwar/trip'] === '{"dungeon":"grotto","difficulty":1,"bots":false}'`)
	p.typeKeys(kb.Enter)
	if p.isInDungeon("grotto", 1) == first {
		t.Error("the second dungeon is in the first one's room")
	}
	p.hasCompany(1, 0)
}

func TestADungeonWaitsForFriends(t *testing.T) {
	t.Parallel()
	server := startServer(t, "--rooms", "1")
	ann := lobbyAs(t, server, "Ann")
	ann.click("#open-dungeons")
	ann.click("#go-friends")
	ann.wait(`shown('#invite-code') && shown('#invite-start') && $('#invite-qr').width > 1`)
	ann.check(`world.round.phase === 'waiting' && !world.me && charter.owned`)
	ann.checkPanel("#invite")

	bob := lobbyAs(t, server, "Bob")
	bob.typeCode(eval[string](ann, `shown('#invite-code')`))
	if bob.isInDungeon("roots", 1) != ann.isInDungeon("roots", 1) {
		t.Error("the friends are in two rooms")
	}
	ann.hasCompany(2, 2)

	bob.reopenDungeons()
	bob.click("#trip-dungeon-grotto")
	bob.click("#go-friends")
	bob.click("#invite-start")
	bob.isInDungeon("grotto", 1)
}

func TestAHostWhoClosedTheInvitationGoesAlong(t *testing.T) {
	t.Parallel()
	ann := lobbyAs(t, startServer(t, "--rooms", "1"), "Ann")
	ann.click("#open-dungeons")
	ann.click("#go-friends")
	ann.wait(`shown('#invite-start')`)
	link := eval[string](ann, `$('#invite-link').value`)
	ann.click("#close-invite")
	ann.wait(`!shown('#invite') && shown('#muster')`)

	bob := open(t, link)
	bob.sees("#door-title", "You are invited to a dungeon")
	bob.typeKeys("Bob" + kb.Enter)
	ann.isInDungeon("roots", 1)
	ann.hasCompany(2, 2)
}

func TestANewcomerGoesAlongIfAFriendStartsTheRun(t *testing.T) {
	t.Parallel()
	server := startServer(t, "--rooms", "1")
	ann, bob := lobbyAs(t, server, "Ann"), lobbyAs(t, server, "Bob")
	ann.click("#open-dungeons")
	ann.click("#go-alone")
	ann.wait(`session.live && shown('#muster [data-key=start]')`)
	bob.typeCode(eval[string](ann, `charter.code`))
	ann.isInDungeon("roots", 1)
	ann.hasCompany(2, 2)
}

func TestBotsAreOfferedOnlyBetweenRuns(t *testing.T) {
	t.Parallel()
	p := lobbyAs(t, startServer(t, "--rooms", "1"), "Ann")
	p.click("#open-dungeons")
	p.click("#trip-bots")
	p.click("#go-alone")
	p.startsWaitingRun()
	p.wait(`world.run?.phase === 'countdown' && !$('#add-bot').disabled`)
	p.wait(`world.run.phase === 'playing' && $('#add-bot').disabled && $('#bots').hidden`)
}

func TestAPartyGoesIntoADungeon(t *testing.T) {
	t.Parallel()
	server := startServer(t, "--rooms", "1")
	ann, bob := lobbyAs(t, server, "Ann"), lobbyAs(t, server, "Bob")
	ann.click("#tab-people")
	ann.click(deed("#online-rows", "invite", bob))
	bob.click("#accept")
	bob.click("#open-dungeons")
	bob.sees("#expedition-note", "Only your party’s leader")
	bob.check(`$('#go-strangers').disabled && !shown('#go-party')`)
	bob.checkPanel("#expedition")

	ann.click("#tab-play")
	ann.click("#open-dungeons")
	ann.checkPanel("#expedition")
	ann.click("#go-party")
	together := ann.isInDungeon("roots", 1)
	if bob.isInDungeon("roots", 1) != together {
		t.Error("the party is in two rooms")
	}
	ann.wait(`named('Bob')`)

	ann.reopenDungeons()
	ann.click("#trip-dungeon-grotto")
	ann.click("#go-alone")
	ann.startsWaitingRun()
	ann.isInDungeon("grotto", 1)
	bob.wait(`!named('Ann') && charter.code === %q`, together)
}

func TestTheWaitForADungeonOutlivesAnOutageAndAReload(t *testing.T) {
	t.Parallel()
	server := startServer(t, "--rooms", "1")
	ann, bob := lobbyAs(t, server, "Ann"), lobbyAs(t, server, "Bob")
	ann.expectsOutage.Store(true)
	bob.expectsOutage.Store(true)
	thaw := server.stall(t, "zone")
	for _, p := range []*tab{ann, bob} {
		p.click("#mode-teams")
		p.click("#open-dungeons")
		p.click("#trip-dungeon-grotto")
		p.click("#go-strangers")
		p.sees("#play", "Finding players")
	}
	ann.checkPanel("#page-play")
	ann.reload()
	ann.sees("#play", "Finding players")
	bob.click("#close-lobby")
	bob.wait(`shown('#waiting')`)
	thaw()
	// Each page asks again in its own time, so they may well get a room each.
	ann.isInDungeon("grotto", 1)
	bob.isInDungeon("grotto", 1)
}

// It runs alone, since both must ask before the queue stops gathering.
func TestStrangersMeetInADungeon(t *testing.T) {
	server := startServer(t, "--rooms", "1")
	ann, bob := lobbyAs(t, server, "Ann"), lobbyAs(t, server, "Bob")
	for _, p := range []*tab{ann, bob} {
		p.click("#open-dungeons")
		p.click("#trip-dungeon-grotto")
	}
	ann.click("#go-strangers")
	bob.click("#go-strangers")
	if ann.isInDungeon("grotto", 1) != bob.isInDungeon("grotto", 1) {
		t.Error("the strangers are in two rooms")
	}
	ann.hasCompany(2, 2)
	ann.check(`charter.matchmade && shown('#room-name') === 'The Crystal Grotto · Easy'`)
	ann.resize(screens[0])
	ann.check(`$('#room-name').scrollWidth <= $('#room-name').clientWidth`)
}

func TestAPublicDungeonIsListed(t *testing.T) {
	t.Parallel()
	p := lobbyAs(t, startServer(t, "--rooms", "1"), "Ann", japanese)
	eval[chromedp.Void](p, `connection.send(0xff03, 'open', { mode: 'dungeon', public: true, title: 'Lunch' })`)
	p.wait(`/Lunch\s+ダンジョン · /.test(shown('#public-rows'))`)
	p.click(`#public-rows [data-key^=play]`)
	p.isInDungeon("roots", 1)
	p.sees("#room-name", "古根の洞 · やさしい")
}

func TestTheWayIntoADungeonFits(t *testing.T) {
	t.Parallel()
	server := startServer(t, "--rooms", "4")
	for _, setup := range [][]chromedp.Action[chromedp.Void]{nil, {japanese}} {
		p := lobbyAs(t, server, "Ann", setup...)
		for _, s := range append([]screen{{320, 568, true}, {360, 640, true}, {667, 375, true}}, screens...) {
			p.resize(s)
			p.check(`/* at %v */ ['#play', '#open-dungeons'].every((id) => $(id).getBoundingClientRect().bottom <= $('#menu').getBoundingClientRect().bottom)`, s)
		}
		p.checkPanel("#page-play")
		p.click("#open-dungeons")
		p.checkPanel("#expedition")
		for _, width := range []int64{320, 375} {
			p.resize(screen{width, 667, true})
			p.check(`/* at %v */ [...document.querySelectorAll('#expedition .name')].every((name) => name.scrollWidth <= name.clientWidth)`, width)
		}
		p.click("#go-alone")
		p.wait(`shown('#muster [data-key=start]')`)
		p.checkPanel("#muster header")
		p.close()
	}
}

// The operator's own rules leave a room ranked. With these a gopher fells a monster with one bomb, and crosses a chamber at once.
const easyDungeons = "[rules]\nmaxLife = 1000\nbombDmg = 1000\n[demand.most]\nmaxSpeed = 0\ncountdown = 1\n"

// rushes has the page's gopher go to a monster and bomb it, or else to the door. Ways by the edges lead round obstacles.
const rushes = `world.on('tick', (n) => {
	const { me, delve: { chamber, monsters } } = world;
	if (!me || world.round?.phase !== 'playing' || n % 3 !== 0) return;
	const all = [...monsters.values()], goal = all.at(world.id % 2 ? 0 : -1) ?? { x: chamber.doorX, y: chamber.doorY };
	if (Math.hypot(goal.x - me.x, goal.y - me.y) > 200) session.send('move', { id: me.id, x: me.x, y: (n * 97) % world.rules.height, z: 0 });
	session.send('move', { id: me.id, x: Math.max(goal.x - 40, 0), y: goal.y, z: 0 });
	if (all.length > 0 && n % 6 === 0) session.send('shoot', { dx: goal.x - me.x || 1, dy: goal.y - me.y });
})`

func TestAClearUnlocksAndIsRanked(t *testing.T) {
	testserver.Long(t)
	server := startWithConfig(t, easyDungeons, "--rooms", "1")
	// This part runs alone, since a password that waits too long for a core is refused.
	amy := open(t, server.URL)
	amy.signUp("Amy")
	asAmy := beforePage(fmt.Sprintf(`localStorage['gopherwar/login'] = %q`, eval[string](amy, `localStorage['gopherwar/login']`)))
	amy.close()
	t.Parallel()

	amy, bob := open(t, server.URL, asAmy), lobbyAs(t, server, "Bob", japanese)
	amy.wait(`session.live && account.name`)
	amy.click("#tab-ranking")
	amy.click("#by-dungeon")
	amy.sees("#ranking-status", "No account has cleared this yet")
	amy.click("#tab-account")
	amy.sees("#own-record", "No dungeon cleared yet")

	amy.click("#tab-play")
	amy.click("#open-dungeons")
	amy.click("#go-friends")
	amy.wait(`shown('#invite-code')`)
	bob.typeCode(eval[string](amy, `shown('#invite-code')`))
	for _, p := range []*tab{amy, bob} {
		p.isInDungeon("roots", 1)
		eval[chromedp.Void](p, "void "+rushes)
	}
	// A whole run takes longer than one wait may.
	const progress = `JSON.stringify([world.delve.chamber, world.round.phase])`
	for now := ""; !strings.Contains(now, `"over"`); now = eval[string](amy, progress) {
		amy.wait(progress+` !== %q`, now)
	}
	amy.check(`world.round.winners.includes(world.id)`)
	millis, job := eval[int](amy, `world.round.millis`), eval[string](amy, `world.delve.heroes.get(world.id).job`)
	replay := server.URL + "/replay.html#" + eval[string](amy, `world.round.replay`)
	best := fmt.Sprintf("%d:%02d.%d", millis/60_000, millis/1000%60, millis/100%10)

	// A guest has only what its browser remembers.
	bob.wait(`world.round.phase === 'over'`)
	bob.check(`localStorage['gopherwar/clears'] === '[{"player":"","dungeon":"roots","difficulty":1,"millis":%d}]'`, millis)
	bob.keepsItsPrizeByRegistering()
	eval[chromedp.Void](bob, `localStorage.removeItem('gopherwar/login')`)
	bob.visit(server.URL)
	bob.wait(`session.live`)
	bob.click("#open-dungeons")
	bob.sees("#trip-difficulty-1", "ベスト "+best)
	bob.check(`!$('#trip-difficulty-2 input').disabled && $('#trip-difficulty-3 input').disabled`)
	bob.click("#close-expedition")

	bob.click("#tab-ranking")
	bob.click("#by-dungeon")
	bob.sees("#ranking-rows", best)
	bob.check(`$('#ranking-rows').rows.length === 1 && shown('#ranking-rows').includes('2 人 + ボット 2')`)
	bob.checkPanel("#page-ranking")
	bob.click("#ranking-rows button")
	bob.sees("#record .clear", "古根の洞 · やさしい")
	bob.checkPanel("#page-ranking")
	bob.click("#record-back")
	for _, other := range []string{"grotto", "2"} {
		bob.click("#by-dungeon")
		bob.sees("#ranking-rows", "Amy")
		bob.click(fmt.Sprintf(`#ranking-goals [data-key="%s"]`, other))
		bob.wait(`shown('#ranking-status').includes('まだクリア') && !shown('#ranking')`)
	}

	amy.click("#open-lobby")
	amy.click("#tab-ranking")
	amy.click("#by-dungeon")
	amy.sees("#ranking .own", best)
	amy.check(`shown('#ranking .own').toLowerCase().includes(%q) && $('#ranking .own a').href === %q`, job+" · 2 players + 2 bots", replay)
	amy.checkPanel("#page-ranking")
	amy.click("#tab-account")
	amy.wait(`shown('#own-record .clear').replace(/\s+/g, ' ') === %q`, "The Old Roots · Easy 1 clear · Rank 1 "+best)
	amy.checkPanel("#page-account")

	// On another device, only the save server knows.
	amy.close()
	amy = open(t, server.URL, asAmy)
	amy.wait(`session.live`)
	amy.click("#open-dungeons")
	amy.sees("#trip-difficulty-1", "Best "+best)
	amy.click("#trip-difficulty-2")
	amy.click("#trip-dungeon-grotto")
	amy.wait(`$('#trip-difficulty-2 input').disabled && $('#trip-difficulty-1 input').checked`)
	amy.click("#trip-dungeon-roots")
	amy.click("#go-alone")
	amy.startsWaitingRun()
	amy.isInDungeon("roots", 2)
}
