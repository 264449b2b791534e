package relaysvr

import (
	"net/http"
	"slices"
	"time"

	"github.com/gopherwar/gopherwar/proto"
)

func serveHealth(w http.ResponseWriter, _ *http.Request) { http.Error(w, "ok", http.StatusOK) }

// serveReadiness tells a load balancer whether to send new clients here.
func (s *Server) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	switch {
	case s.sessions.isStopping():
		http.Error(w, "the relay is stopping", http.StatusServiceUnavailable)
	case !slices.ContainsFunc(s.Rooms().Rooms, func(r proto.RoomInfo) bool { return r.Up }):
		http.Error(w, "no room is up", http.StatusServiceUnavailable)
	default:
		http.Error(w, "ok", http.StatusOK)
	}
}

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
