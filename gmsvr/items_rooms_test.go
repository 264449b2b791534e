package gmsvr

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
)

// openRoom is a testRoom whose processes are seeded and can be looked into.
type openRoom struct {
	*testRoom
	via     *fakeRelay
	process *room
	ledger  war.Ledger // of its dead processes
	receipt func()     // on its way from the save server
}

func (s *stage) startOpenRoom(id proto.ServerID, seed uint64, options ...option) *openRoom {
	r := &openRoom{testRoom: s.startRoom(id, options...)}
	r.via = r.newRelay("a")
	r.replaceProcess(seed)
	r.relink(r.via)
	return r
}

func (r *openRoom) replaceProcess(seed uint64) {
	r.stop()
	r.listener = &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	r.config.Listener, r.config.Incarnation = r.listener, r.config.Incarnation+1
	process := newRoom(r.config, time.Now())
	if process.world = war.New(r.config.Settings.Rules, seed); r.config.Settings.Skills {
		process.world.EnableSkills(r.config.Settings.SkillRules)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { process.acceptLinks(ctx, &running) })
	running.Go(func() { process.loop(ctx) })
	r.process, r.receipt = process, nil
	r.stop = func() {
		cancel()
		_ = process.config.Listener.Close()
		running.Wait()
	}
	r.t.Cleanup(r.stop)
}

// look runs f on the room's goroutine.
func (r *openRoom) look(f func(*room)) {
	r.process.post(func() {}) // an idle room catches up with the clock only after an errand
	r.process.post(func() { f(r.process) })
	r.settle()
}

func (r *openRoom) total() (ledger war.Ledger) {
	r.look(func(p *room) {
		ledger = war.Ledger{
			Made: r.ledger.Made + p.world.Ledger.Made, Used: r.ledger.Used + p.world.Ledger.Used, Rotted: r.ledger.Rotted + p.world.Ledger.Rotted,
		}
	})
	return ledger
}

// die lets the process play on unheard, and then replaces it. What no relay has heard has never happened.
func (r *openRoom) die(unheard time.Duration, seed uint64) {
	r.ledger = r.total()
	time.Sleep(unheard)
	r.via.hangUp()
	r.replaceProcess(seed)
}
