package link

import (
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
)

func TestClocksOfARoomAgreeAndRoomsTakeTurns(t *testing.T) {
	start := time.Unix(1_800_000_000, 123)
	phases := map[time.Duration]bool{}
	for room := proto.ServerID(1); room <= turns; room++ {
		clock := NewClock(room, start)
		phases[clock.Due(9).Sub(start)%proto.StepLength] = true
		if clock.Step(clock.Due(9)) != 9 || clock.Step(clock.Due(9).Add(-1)) != 8 {
			t.Errorf("room %d: Step and Due disagree", room)
		}
		for later := time.Duration(0); later < 3*proto.StepLength; later += 777 * time.Microsecond {
			now := start.Add(later)
			relay := NewClock(room, now)
			if relay.Due(0).After(now) || !relay.Due(relay.Step(now)).Equal(clock.Due(clock.Step(now))) {
				t.Errorf("room %d: a clock made %v later is out of step", room, later)
			}
		}
	}
	if len(phases) != turns {
		t.Errorf("%d rooms step at %d different times", turns, len(phases))
	}
}
