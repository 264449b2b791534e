package link

import (
	"bytes"
	"math/rand/v2"
	"net"
	"testing"
	"time"
)

// tcpPair returns the two ends of a real connection, on this system's fastest path.
func tcpPair(t *testing.T) (near, far net.Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if near, err = net.Dial("tcp", listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { near.Close() })
	if far, err = listener.Accept(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { far.Close() })
	return quicken(near), quicken(far)
}

func TestFinishDeliversWhatWasFlushedAndThenTheEnd(t *testing.T) {
	near, far := tcpPair(t)
	sender, receiver := over(t, near), over(t, far)
	body := make([]byte, 8<<20) // more than the kernel takes at once
	_, _ = rand.NewChaCha8([32]byte{}).Read(body)
	sender.Add(OpPublish, 1, body)
	sender.Flush()
	sender.Add(OpGone, 2, nil)
	go sender.Finish(time.Now().Add(time.Minute))
	if ops := receive(t, receiver); len(ops) != 1 || !bytes.Equal(ops[0].Body, body) {
		t.Fatalf("received %d ops, and not the one that was flushed", len(ops))
	}
	_, err := receiver.Receive()
	wantError(t, err, "closed the link")
}

func TestDeadlinesHoldOverTCP(t *testing.T) {
	near, _ := tcpPair(t)
	near.SetDeadline(time.Now().Add(10 * time.Millisecond))
	_, err := near.Read(make([]byte, 1))
	wantError(t, explain(err), "silent")
	_, err = near.Write([]byte{0})
	wantError(t, explain(err), "silent")
}
