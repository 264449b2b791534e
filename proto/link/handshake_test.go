package link

import (
	"bytes"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gopherwar/gopherwar/proto"
)

const testSecret = "correct horse battery staple"

// tap keeps what is written to a connection.
type tap struct {
	net.Conn
	written bytes.Buffer
}

func (t *tap) Write(b []byte) (int, error) {
	t.written.Write(b)
	return t.Conn.Write(b)
}

type accepted struct {
	conn *Conn
	err  error
}

// accept runs room 1's side of a handshake.
func accept(t *testing.T, socket net.Conn) <-chan accepted {
	done := make(chan accepted, 1)
	go func() {
		conn, err := Accept(socket, Config{Room: 1, Secret: testSecret})
		if err == nil {
			t.Cleanup(conn.Close)
		}
		done <- accepted{conn, err}
	}()
	return done
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("got the error %v, want one that says %q", err, cause)
	}
}

func wantClosed(t *testing.T, peer net.Conn) {
	t.Helper()
	if _, err := peer.Write([]byte{0}); !errors.Is(err, io.ErrClosedPipe) {
		t.Fatalf("a write gives %v, so the connection is still open", err)
	}
}

func TestHandshakeNamesTheRelayAndCannotBeReplayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		relay, room := &tap{Conn: near}, &tap{Conn: far}
		done := accept(t, room)
		conn, err := Open(relay, Config{Room: 1, Relay: "relay-a", Secret: testSecret})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		if got := <-done; got.err != nil || got.conn.Relay() != "relay-a" {
			t.Fatalf("the room accepted %+v", got)
		}
		if strings.Contains(relay.written.String()+room.written.String(), testSecret) {
			t.Fatal("the secret is on the wire")
		}

		near, far = net.Pipe()
		done = accept(t, far)
		go io.Copy(io.Discard, near) //nolint:errcheck // it ends when the room closes
		if _, err := near.Write(relay.written.Bytes()); err != nil {
			t.Fatal(err)
		}
		wantError(t, (<-done).err, "secrets differ")
	})
}

func TestBothSidesLearnWhyALinkIsRefused(t *testing.T) {
	for _, c := range []struct {
		room          proto.ServerID
		secret, cause string
	}{{1, "another", "secrets differ"}, {1, "", "secrets differ"}, {2, testSecret, "wants room 2, but this address is room 1's"}} {
		synctest.Test(t, func(t *testing.T) {
			near, far := net.Pipe()
			done := accept(t, far)
			_, err := Open(near, Config{Room: c.room, Relay: "relay", Secret: c.secret})
			wantError(t, err, c.cause)
			wantError(t, (<-done).err, c.cause)
			wantClosed(t, near)
		})
	}
}

func TestRoomAcceptsANeighbouringReleaseOnly(t *testing.T) {
	for _, c := range []struct {
		version, oldest int
		accepted        bool
	}{{version + 1, version, true}, {version + 2, version + 1, false}, {oldestVersion - 1, 0, false}} {
		synctest.Test(t, func(t *testing.T) {
			near, far := net.Pipe()
			done := accept(t, far)
			h := beginHandshake(near)
			answer := hello{Version: c.version, Oldest: c.oldest, Room: 1, Relay: "relay", Nonce: "n"}
			answer.Proof = prove(testSecret, "relay", h.receive(), answer)
			h.send(answer)
			verdict, err := h.receive(), (<-done).err
			if (err == nil) != c.accepted || strings.Contains(verdict.Refusal, "link version") == c.accepted {
				t.Fatalf("%+v gets the error %v and the refusal %q", c, err, verdict.Refusal)
			}
		})
	}
}

func TestRelayRefusesARoomThatSendsItsOwnProofBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		go func() {
			h := beginHandshake(far)
			h.send(hello{Version: version, Oldest: oldestVersion, Room: 1, Nonce: "n"})
			h.send(hello{Proof: h.receive().Proof})
		}()
		_, err := Open(near, Config{Room: 1, Relay: "relay", Secret: testSecret})
		wantError(t, err, "secrets differ")
		wantClosed(t, far)
	})
}

func TestRoomDropsAStranger(t *testing.T) {
	for _, c := range []struct {
		says, cause string
		after       time.Duration
	}{
		{"", "silent", Timeout},
		{"\x00\x00\x00\x09\x81", "silent", Timeout},
		{"GET / HTTP/1.1\r\n", "over the limit", 0},
		{"\x00\x00\x04\x01", "over the limit", 0},
		{"\x00\x00\x00\x01\xc1", "MessagePack", 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			near, far := net.Pipe()
			start, done := time.Now(), accept(t, far)
			beginHandshake(near).receive()
			if _, err := io.WriteString(near, c.says); err != nil {
				t.Fatal(err)
			}
			wantError(t, (<-done).err, c.cause)
			if waited := time.Since(start); waited != c.after {
				t.Errorf("%q is dropped after %v, want %v", c.says, waited, c.after)
			}
			wantClosed(t, near)
		})
	}
}

func TestRelayGivesUpOnASilentRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		_, err := Open(near, Config{Room: 1, Relay: "relay", Secret: testSecret})
		wantError(t, err, "silent")
		wantClosed(t, far)
	})
}
