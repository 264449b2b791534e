package relaysvr

import (
	"net/http"
	"slices"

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
