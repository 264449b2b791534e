package gmsvr

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

const (
	// choresEvery keeps a saved place under a second old, with time to spare for the link.
	choresEvery = 500 * time.Millisecond
	// inputGrace is how long a step waits for the input of a busy relay. Under a step, so that steps never bunch.
	inputGrace = 18 * time.Millisecond
	// soleInputGrace is the same where that relay is the only one. A step without it would show nobody anything new,
	// and cost a write for every player just when the relay is short of time.
	soleInputGrace = (maxCatchUp - 1) * proto.StepLength
	// maxCatchUp is the steps played after a stall: it absorbs a hiccup, and a long stall does not fast-forward the fight.
	maxCatchUp = 5
)

// mail is a relay's message, or the error that ended its link.
type mail struct {
	from    *relay
	message link.Message
	err     error
}

type room struct {
	config  Config
	log     *slog.Logger
	clock   link.Clock
	metrics *metrics
	mailbox chan mail
	errands chan func() // from the bus
	ended   chan struct{}

	// The room's goroutine only.
	now         time.Time
	world       *war.World
	registry    registry
	seats       seating
	plain       plainTraffic
	journal     journal
	roster      roster
	results     results
	offers      []mail    // first messages that wait for the restore
	liveAt      time.Time // when to restore
	live        bool
	choresAt    time.Time
	heartbeatAt time.Time
	status      link.Status // as last sent
	welcomes    []*session  // owed a welcome at the next flush
	syncs       []*session  // owed an OpSynced at the next flush

	rulesDifferLogged bool
}

func newRoom(config Config, now time.Time) *room {
	r := &room{
		config: config, log: config.Log, clock: link.NewClock(now), mailbox: make(chan mail),
		metrics: newMetrics(config.Metrics), errands: make(chan func()), ended: make(chan struct{}),
		now: now, choresAt: now,
		world:   war.New(config.Settings.Rules, rand.Uint64()), //nolint:gosec // places are no secret
		seats:   newSeating(),
		plain:   newPlainTraffic(config.Settings.PlainPerSecond),
		journal: newJournal(config.Incarnation),
	}
	if config.Settings.Skills {
		r.world.EnableSkills(config.Settings.SkillRules)
	}
	return r
}

func (r *room) loop(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case m := <-r.mailbox:
			r.turn(time.Now(), &m)
		case errand := <-r.errands:
			r.now = time.Now()
			errand()
			r.turn(r.now, nil)
		case settings := <-r.config.Reload:
			r.reload(settings)
			r.turn(time.Now(), nil)
		case answer := <-r.config.Inquiries:
			answer <- r.appendSeats(nil)
		case <-timer.C:
			r.turn(time.Now(), nil)
		case <-ctx.Done():
			return
		}
		timer.Reset(time.Until(r.nextTurn()))
	}
}

// turn does all that is due at the time, with the mail if there is any.
func (r *room) turn(now time.Time, m *mail) {
	r.now = now
	if r.world.Idle() && !r.registry.paced() {
		r.world.SkipTo(r.clock.Step(now))
	}
	if m != nil {
		r.open(*m)
	}
	if !r.live && len(r.offers) > 0 && !now.Before(r.liveAt) {
		r.restore()
	}
	if !now.Before(r.choresAt) {
		r.doChores()
	}
	// While a relay is busy, output leaves once a step. Otherwise it leaves at once.
	due := r.clock.Due(r.world.Now() + 1)
	if r.playSteps() {
		r.flush()
		r.metrics.lateness.Observe(now.Sub(due).Seconds())
		r.metrics.stepTime.Observe(time.Since(now).Seconds())
	} else if !r.registry.paced() {
		r.flush()
	}
}

func (r *room) nextTurn() time.Time {
	next := r.choresAt
	if len(r.seats.byID)+len(r.plain.visitors)+len(r.results.debts) == 0 {
		next = r.heartbeatAt // an empty room has no other chores
	}
	if !r.live && len(r.offers) > 0 && r.liveAt.Before(next) {
		next = r.liveAt
	}
	if step := r.stepTime(); (r.registry.paced() || !r.world.Idle()) && step.Before(next) {
		next = step
	}
	return next
}

func (r *room) stepTime() time.Time {
	due := r.clock.Due(r.world.Now() + 1)
	switch {
	case !r.registry.awaitsInput(due):
		return due
	case len(r.registry.relays) == 1:
		return due.Add(soleInputGrace)
	default:
		return due.Add(inputGrace)
	}
}

func (r *room) playSteps() (stepped bool) {
	if r.now.Before(r.stepTime()) {
		return false
	}
	due := r.clock.Step(r.now)
	r.world.SkipTo(due - min(due, maxCatchUp))
	for r.world.Now() < due {
		r.world.Step()
	}
	r.registry.beginStep()
	return true
}

func (r *room) doChores() {
	r.choresAt = r.now.Add(choresEvery)
	r.expireSeats()
	r.expireVisitors()
	r.journalPlaces()
	r.tendStints()
	r.publishWholeRoster()
	if !r.now.Before(r.heartbeatAt) {
		r.heartbeatAt = r.now.Add(link.HeartbeatEvery)
		r.status = link.Status{} // so that it is sent again, as the links' heartbeat
		r.beginPlainSecond()
		r.observe()
		if r.config.Heartbeat != nil {
			r.config.Heartbeat()
		}
	} else if r.heartbeatAt.Before(r.choresAt) {
		r.choresAt = r.heartbeatAt
	}
}

// flush sends each relay one message with all that has happened since the last.
func (r *room) flush() {
	r.settleRules()
	r.publish()
	r.sendWelcomes()
	for _, s := range r.syncs {
		s.relay.conn.Add(link.OpSynced, s.id, nil)
	}
	r.syncs = nil
	r.writeJournal()
	status := link.Status{Players: r.world.Players(), Capacity: r.config.Settings.Capacity, Skills: r.config.Settings.Skills}
	for _, relay := range r.registry.relays {
		if status != r.status {
			relay.conn.AddMap(link.OpStatus, 0, status)
		}
		relay.conn.Flush()
	}
	r.status = status
	r.report()
}

// publish puts what has happened so far on the links. Call it before anything that must come later in a session's stream.
func (r *room) publish() {
	log := r.world.TakeLog()
	r.registry.publish(link.TopicPlayers, log)
	r.publishPlain(log)
}

func (r *room) send(s *session, p proto.Packet) {
	r.publish()
	s.relay.conn.AddPacket(link.OpSend, s.id, p)
}

// dismiss has the relay close the session, and ignores whatever it sends until then.
func (r *room) dismiss(s *session, why *proto.Error) {
	r.unsubscribe(s)
	s.dismissed = true
	s.relay.conn.AddMap(link.OpClose, s.id, why)
}

func (r *room) unsubscribe(s *session) {
	if s.topic != noTopic {
		r.publish()
		s.subscribe(noTopic)
		s.relay.conn.Add(link.OpUnsubscribe, s.id, nil)
	}
}
