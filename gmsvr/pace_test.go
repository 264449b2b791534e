package gmsvr

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// nextStep waits until a while after the room's next step is due, and returns when it was.
func (s *stage) nextStep(after time.Duration) time.Time {
	clock := link.NewClock(time.Now())
	due := clock.Due(clock.Step(time.Now()) + 1)
	s.pass(time.Until(due) + after)
	return due
}

// takeBatches returns the times of the messages with packets for subscribers, since the last call.
func (r *fakeRelay) takeBatches() (times []time.Time) {
	for _, m := range r.messages {
		if m.count(link.OpPublish) > 0 {
			times = append(times, m.at)
		}
	}
	r.messages = nil
	return times
}

func TestQuietRoomAnswersAtOnceAndTicksOnItsClock(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(0, 0)
		s.nextStep(time.Millisecond)
		tick := ann.world.Tick
		s.pass(time.Minute)
		ann.takeTypes()
		ann.fire(proto.Bomb, 5, 5)
		ann.wantTypes(proto.TypeMoved, proto.TypeFired)
		s.relay.takeBatches()
		due := s.nextStep(time.Second)
		batches := s.relay.takeBatches()
		equal(s, "batches", len(batches), 30)
		for i, at := range batches {
			equal(s, "a batch's time", at.Sub(due), time.Duration(i)*proto.StepLength)
		}
		equal(s, "ticks counted, the idle ones too", ann.world.Tick-tick, 60*50+30)
	})
}

func TestIdleRoomSendsOnlyItsHeartbeat(t *testing.T) {
	var beats atomic.Int32
	play(t, func(s *stage) {
		ann := s.relay.player(0, 0)
		s.pass(time.Second)
		ann.takeTypes()
		s.relay.messages = nil
		beats.Store(0)
		s.pass(10 * time.Second)
		ann.wantTypes()
		equal(s, "messages in 10 s", len(s.relay.messages), 10)
		equal(s, "heartbeats to the supervisor", beats.Load(), 10)
	}, func(c *Config) { c.Heartbeat = func() { beats.Add(1) } })
}

func TestPacedRoomSendsOneBatchAStep(t *testing.T) {
	play(t, func(s *stage) {
		ann, bob := s.relay.player(0, 0), s.room.link("quiet").player(0, 0)
		report := func(x int) {
			s.relay.together(func() {
				ann.move(x, 0)
				s.relay.tell(link.OpPace, 1, nil)
			})
		}
		s.nextStep(time.Millisecond)
		report(0)
		s.nextStep(time.Millisecond)
		report(0)
		bob.via.takeBatches()
		for x := range 50 {
			for y := range 3 {
				s.pass(time.Millisecond)
				bob.move(x, y+1)
			}
			s.nextStep(time.Millisecond)
			report(x)
		}
		equal(s, "batches in 50 steps", len(bob.via.takeBatches()), 50)

		s.relay.tell(link.OpPace, 0, nil)
		bob.move(900, 0)
		equal(s, "x, at once when pacing has ended", ann.sees(bob).X, 900)
	})
}

func TestPacedRoomStepsOnWithoutALateRelay(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.room.link("quiet").player(0, 0)
		s.relay.tell(link.OpPace, 1, nil)
		ann.fire(proto.Bomb, 0, 0)
		s.pass(31 * proto.StepLength)
		ticks := 0
		for _, typ := range ann.takeTypes() {
			if typ == proto.TypeTick {
				ticks++
			}
		}
		equal(s, "ticks and shots", [2]int{ticks, len(ann.world.Shots)}, [2]int{30, 0})
	})
}

func TestPacedStepIsPlayedAsItsInputArrives(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(0, 0)
		for step := range int16(20) {
			late := time.Millisecond
			if step == 10 {
				late = inputGrace + time.Millisecond
			}
			s.nextStep(late)
			s.relay.together(func() {
				ann.move(int(step), 0)
				s.relay.tell(link.OpPace, 1, nil)
			})
			// The first report and the late one have missed their steps, which must not delay the others.
			if step%10 > 1 {
				equal(s, "the move shown in its own step", ann.me().X, step)
			}
		}
	})
}

func TestRoomWaitsForItsOnlyRelayAndThenPlaysWhatItOwes(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(0, 0)
		report := func() { s.relay.together(func() { s.relay.tell(link.OpPace, 1, nil) }) }
		s.nextStep(time.Millisecond)
		report()
		ann.fire(proto.Bomb, 5, 5)
		s.nextStep(time.Millisecond)
		report()
		tick := ann.world.Tick
		s.relay.takeBatches()

		s.nextStep(2*proto.StepLength + time.Millisecond)
		equal(s, "batches while the relay is late", len(s.relay.takeBatches()), 0)
		report()
		equal(s, "batches once it reports", len(s.relay.takeBatches()), 1)
		equal(s, "steps in that batch", ann.world.Tick-tick, 3)

		s.nextStep(soleInputGrace + time.Millisecond)
		equal(s, "steps, though it stays silent", ann.world.Tick-tick, 3+maxCatchUp)
	})
}
