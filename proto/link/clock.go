package link

import (
	"time"

	"github.com/gopherwar/gopherwar/proto"
)

// Rooms take turns, so that one room's output does not wait behind all the others'. More turns would mean more wake-ups.
const turns = 4

// Clock tells when a room's steps are due. A room and its relays each derive it from the wall clock, once, so that
// a busy relay's input arrives just as the room needs it. If their wall clocks differ, input waits up to a step longer.
type Clock struct{ origin time.Time }

// NewClock returns the room's clock, with step 0 in the recent past.
func NewClock(room proto.ServerID, now time.Time) Clock {
	turn := time.Duration(room%turns) * proto.StepLength / turns
	return Clock{now.Add(turn - proto.StepLength - time.Duration(now.UnixNano())%proto.StepLength)}
}

// Step returns the last step that is due at the time.
func (c Clock) Step(now time.Time) uint64 { return uint64(now.Sub(c.origin) / proto.StepLength) }

// Due returns the time of a step.
func (c Clock) Due(step uint64) time.Time {
	return c.origin.Add(time.Duration(step) * proto.StepLength)
}
