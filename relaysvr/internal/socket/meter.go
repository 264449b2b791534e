package socket

import (
	"bufio"
	"net"
	"net/http"
)

// Metered wraps a ResponseWriter for gorilla's Upgrade, so that the socket sees the bytes beneath its messages.
// gorilla swallows empty fragments, and a flood of them would otherwise count against no limit.
func Metered(w http.ResponseWriter) http.ResponseWriter { return meteredWriter{w} }

type meteredWriter struct{ http.ResponseWriter }

func (w meteredWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	return &meter{Conn: conn}, buffers, err
}

type meter struct {
	net.Conn
	onRead func(n int)
}

func (m *meter) Read(b []byte) (int, error) {
	n, err := m.Conn.Read(b)
	// A larger read goes past the buffer, straight into a message, and is all payload.
	if m.onRead != nil && len(b) <= readSize {
		m.onRead(n)
	}
	return n, err
}

func unmetered(conn net.Conn) net.Conn {
	if m, ok := conn.(*meter); ok {
		return m.Conn
	}
	return conn
}
