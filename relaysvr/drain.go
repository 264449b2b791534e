package relaysvr

import (
	"time"

	"github.com/gopherwar/gopherwar/proto"
)

var errShuttingDown = proto.Errorf(proto.CodeShuttingDown, "the server is shutting down; connect again in a moment")

// drain lets the clients go one by one over the drain time, so that the other relays take them at an even pace.
func (s *Server) drain() {
	s.sessions.stop(errShuttingDown)
	sessions, began := s.sessions.appendAll(nil), time.Now()
	for i, session := range sessions {
		select {
		case <-time.After(time.Until(began.Add(s.config.Drain / time.Duration(len(sessions)) * time.Duration(i+1)))):
		case <-s.sessions.emptied:
			return
		}
		session.locked(func() { session.closeLocked(errShuttingDown) })
	}
}
