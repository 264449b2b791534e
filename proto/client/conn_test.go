package client

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/gopherwar/gopherwar/proto"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAddresses(t *testing.T) {
	for addr, want := range map[string]string{
		"host": "tcp://host:4040", ":7": "tcp://localhost:7", "[::1]:7": "tcp://[::1]:7", "TLS://host/": "tls://host:4040",
		"ws://host:5000": "ws://host:5000/ws/binary", "wss://host/game/ws/binary": "wss://host/game/ws/binary",
		"https://host/game/#x": "wss://host/game/ws/binary", "ws://host/ws": "ws://host/ws/binary",
		"": "", "4040": "", "host:port": "", "udp://host": "", "host:5000/ws/binary": "",
	} {
		got, err := parseAddr(addr)
		if want == "" && !errors.Is(err, errAddress) || want != "" && (err != nil || got.String() != want) {
			t.Errorf("%q gave %v, %v; want %q", addr, got, err, want)
		}
	}
}

// echo answers each request in stream with its own packet, and returns the incomplete rest.
func echo(stream []byte, reply io.Writer) []byte {
	for {
		r, n, _ := proto.CutRequest(stream, proto.MaxBody)
		if n == 0 {
			return stream
		}
		if r.Type == proto.TypePing {
			r.Type = proto.TypePong
		}
		_, _ = reply.Write(r.Packet.Append(nil))
		stream = stream[n:]
	}
}

func echoSocket(t *testing.T, config *tls.Config) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			var pending []byte
			read := make([]byte, 999)
			for n, err := socket.Read(read); err == nil; n, err = socket.Read(read) {
				pending = echo(append(pending, read[:n]...), socket)
			}
			_ = socket.Close()
		}
	}()
	return listener.Addr().String()
}

func echoWebSocket(t *testing.T) *httptest.Server {
	routes := http.NewServeMux()
	routes.HandleFunc("/ws/binary", func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		conn.SetReadLimit(proto.SafeMessage)
		for _, message, err := conn.ReadMessage(); err == nil; _, message, err = conn.ReadMessage() {
			if len(echo(message, &webSocket{Conn: conn})) > 0 {
				t.Error("a message ends inside a packet")
			}
		}
	})
	server := httptest.NewUnstartedServer(routes)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(server.Close)
	return server
}

func TestEveryTransportCarriesPacketsAndChecksCertificates(t *testing.T) {
	plain, secure := echoWebSocket(t), echoWebSocket(t)
	plain.Start()
	secure.StartTLS()
	trusting := Options{TLS: secure.Client().Transport.(*http.Transport).TLSClientConfig}
	// The first is for a room whose id reads as text; together they overfill a WebSocket message.
	requests := []proto.Request{Leave(0x3030), Charge(1, proto.Charged), Fire(1, proto.Missile, proto.Up, -1, 2)}
	for i := range byte(20) {
		requests = append(requests, proto.Packet{Type: 0x40, Body: bytes.Repeat([]byte{i}, proto.SafeBody)}.To(1))
	}
	for addr, encrypted := range map[string]bool{echoSocket(t, nil): false, "tls://" + echoSocket(t, secure.TLS): true, plain.URL: false, secure.URL: true} {
		if encrypted {
			_, err := Dial(t.Context(), addr, Options{})
			if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok {
				t.Fatalf("%s with an unknown certificate: %v", addr, err)
			}
		}
		conn, err := Dial(t.Context(), addr, trusting)
		if err != nil {
			t.Fatal(err)
		}
		if conn.Send(Rooms(), proto.Packet{Type: proto.TypeMove}.To(1)) == nil {
			t.Error("a move without a body was sent")
		}
		sent := later(func() error { return conn.Send(requests...) })
		heard := make([]proto.Packet, len(requests))
		for i := range heard {
			if heard[i], err = conn.Receive(t.Context()); err != nil {
				t.Fatalf("%s: %v", addr, err)
			}
		}
		for i, p := range heard {
			if p.Type != requests[i].Type || !bytes.Equal(p.Body, requests[i].Body) {
				t.Errorf("%s: packet %d came back as %s", addr, i, proto.Describe(p))
			}
		}
		if err := errors.Join(<-sent, conn.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestReceiveSaysHowAStreamEnded(t *testing.T) {
	for stream, want := range map[string]string{
		"": "EOF", "\x00\x25\x00": "unexpected EOF", "\x00\x04": "bad_frame", "HTTP/1.1 400 Bad Request\r\n": "a web server answered",
	} {
		near, far := net.Pipe()
		conn := NewConn(near)
		_, _ = io.WriteString(far, stream)
		_ = far.Close()
		if _, err := conn.Receive(t.Context()); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", stream, err, want)
		}
		_ = conn.Close()
	}
}
