package socket

import "github.com/gorilla/websocket"

// In calls of Check. A late ping keeps ten thousand idle sockets cheap, and one that has vanished is still gone within 30 s.
const (
	pingAfter = 19
	deadAfter = 27
)

// lag follows one byte of the output until the peer has it.
type lag struct {
	offset int64 // 0 while none is followed
	age    int
	seen   int64 // the end of the output when all was last known to have arrived
}

// Check must be called once a second. It returns ErrTooSlow or ErrVanished if the socket should be closed.
// It counts calls and not time, so that a pause of our own process is not held against the peer.
func (s *Socket) Check() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing.Load() {
		return nil
	}
	if s.behindLocked() >= s.options.MaxBehind {
		return ErrTooSlow
	}
	if !s.webSocket {
		return nil // TCP keep-alive looks after it
	}
	switch silence := s.silence.Add(1); {
	case silence == pingAfter:
		s.writeLocked(AppendFrame(nil, websocket.PingMessage, nil))
	case silence >= deadAfter:
		return ErrVanished
	}
	return nil
}

func (s *Socket) behindLocked() int {
	end := s.written + int64(s.queued)
	if end == s.lag.seen {
		return 0
	}
	switch arrived := s.written - int64(s.transport.unacked()); {
	case arrived >= end:
		s.lag = lag{seen: end}
	case s.lag.offset == 0 || arrived >= s.lag.offset:
		s.lag = lag{offset: end}
	default:
		s.lag.age++
	}
	return s.lag.age
}
