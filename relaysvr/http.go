package relaysvr

import (
	"cmp"
	"encoding/json"
	"log"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/relaysvr/internal/socket"
)

func (s *Server) newHTTPServer() *http.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/ws/binary", func(w http.ResponseWriter, r *http.Request) { s.upgrade(w, r, binaryDialect{}) })
	mux.HandleFunc("/ws", s.upgradeClassic)
	mux.HandleFunc("GET /api/rooms", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		_ = json.NewEncoder(w).Encode(s.Rooms()) // the client may have gone
	})
	mux.HandleFunc("GET /healthz", serveHealth)
	mux.HandleFunc("GET /readyz", s.serveReadiness)
	if s.config.Site != nil {
		mux.Handle("/", s.config.Site)
	}
	return &http.Server{
		Handler: mux, ReadHeaderTimeout: s.requestTime(), ReadTimeout: s.requestTime(), IdleTimeout: s.requestTime(),
		WriteTimeout:   time.Minute, // a theme's pictures over a slow line
		MaxHeaderBytes: 32 << 10,
		ConnState:      s.followHTTP,
		ErrorLog:       log.New(complaints{s}, "", 0),
	}
}

// complaints takes net/http's log, which any stranger can write to.
type complaints struct{ server *Server }

func (c complaints) Write(line []byte) (int, error) {
	c.server.complain("an HTTP connection failed", "cause", strings.TrimSpace(string(line)))
	return len(line), nil
}

func (s *Server) upgradeClassic(w http.ResponseWriter, r *http.Request) {
	id, err := strconv.ParseUint(cmp.Or(r.URL.Query().Get("room"), "1"), 10, 16)
	if err != nil {
		http.Error(w, "room must be a number, as in /ws?room=2", http.StatusBadRequest)
		return
	}
	s.upgrade(w, r, newClassicDialect(proto.ServerID(id)))
}

// gorilla writes nothing after the handshake, so no connection needs a write buffer of its own.
var writeBuffers sync.Pool

// upgrade returns at once: staying in the handler would keep net/http's buffers for the life of the connection.
func (s *Server) upgrade(w http.ResponseWriter, r *http.Request, d dialect) {
	// A proxy can still try another relay; after the upgrade only the client could.
	if s.sessions.isStopping() {
		w.Header().Set("Retry-After", "1")
		http.Error(w, errShuttingDown.Message, http.StatusServiceUnavailable)
		return
	}
	upgrader := websocket.Upgrader{
		ReadBufferSize: 1024, WriteBufferPool: &writeBuffers, HandshakeTimeout: s.requestTime(), CheckOrigin: s.AllowsOrigin,
	}
	ws, err := upgrader.Upgrade(socket.Metered(w), r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	s.serve(s.clientAddress(r), d, func(options socket.Options) *socket.Socket { return socket.NewWebSocket(ws, options) })
}
