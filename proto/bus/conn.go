package bus

import (
	"errors"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/gopherwar/gopherwar/proto"
)

const (
	// Timeout is how long a request waits. A client is told service_down within 2 s.
	Timeout = 1500 * time.Millisecond
	// maxQueued bounds the messages that wait for NATS. Past it they are dropped, and requests fail.
	maxQueued = 4096
	// maxPending bounds the messages that wait for one subscriber. Past it NATS drops them.
	maxPending = 8192
	// servers is the queue group of those who answer a Call, so that one of them gets each question.
	servers = "servers"
)

// errDown says that the bus, or whoever should answer, is down or too slow. The request may still have had its effect.
var errDown = errors.New("no answer over the bus")

// Conn is a connection to the bus that comes back by itself. Any goroutine may use it.
type Conn struct {
	nats    *nats.Conn
	log     *slog.Logger
	address atomic.Pointer[string]
	inbox   string
	queue   chan *nats.Msg
	ordered chan *nats.Msg // answers and deliveries, as they arrived
	deliver atomic.Pointer[func(*nats.Msg)]
	closing chan struct{}
	loops   sync.WaitGroup

	mu       sync.Mutex // guards the rest
	requests map[string]*request
	lastID   uint64
	onUp     []func()
}

type request struct {
	answer  func([]byte, error)
	timeout *time.Timer
}

// Up reports whether the bus is connected. Unlike the other methods it may wait while the bus is frozen.
func (c *Conn) Up() bool { return c.nats.IsConnected() }

// OnUp has f called each time that the bus connects from now on. NATS forgets watchers when it restarts.
func (c *Conn) OnUp(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.onUp = append(c.onUp, f)
}

func (c *Conn) cameUp(*nats.Conn) {
	c.mu.Lock()
	callbacks := c.onUp
	c.mu.Unlock()
	for _, f := range callbacks {
		f()
	}
}

// NATS returns the connection itself, for JetStream. Its methods may wait.
func (c *Conn) NATS() *nats.Conn { return c.nats }

// Close sends what is queued, if the bus takes it, and disconnects. It must be called once.
func (c *Conn) Close() {
	close(c.closing)
	c.loops.Wait()
	c.nats.Close()
}

func (c *Conn) enqueue(m *nats.Msg) {
	select {
	case c.queue <- m:
	default:
		go c.settle(m.Reply, nil, errDown)
	}
}

// publishLoop takes the wait when NATS is frozen.
func (c *Conn) publishLoop() {
	publish := func(m *nats.Msg) bool {
		err := c.nats.PublishMsg(m)
		if err != nil {
			go c.settle(m.Reply, nil, errDown)
		}
		return err == nil
	}
	for {
		select {
		case m := <-c.queue:
			publish(m)
		case <-c.closing:
			for len(c.queue) > 0 {
				if !publish(<-c.queue) {
					break
				}
			}
			return
		}
	}
}

func (c *Conn) ask(subject string, body []byte, answer func([]byte, error)) {
	c.mu.Lock()
	c.lastID++
	reply := c.inbox + strconv.FormatUint(c.lastID, 36)
	c.requests[reply] = &request{answer, time.AfterFunc(Timeout, func() { c.settle(reply, nil, errDown) })}
	c.mu.Unlock()
	c.enqueue(&nats.Msg{Subject: subject, Reply: reply, Data: body})
}

func (c *Conn) receiveLoop() {
	const noResponders = "503"
	for {
		select {
		case m := <-c.ordered:
			switch {
			case m.Subject == string(Deliveries):
				(*c.deliver.Load())(m)
			case m.Header.Get("Status") == noResponders:
				c.settle(m.Subject, nil, errDown)
			default:
				c.settle(m.Subject, m.Data, nil)
			}
		case <-c.closing:
			return
		}
	}
}

// ReceiveDeliveries subscribes to Deliveries so that they keep their order with a service's answers.
// A Conn takes one handler, and it must not block.
func ReceiveDeliveries(c *Conn, handle func(Delivery)) (stop func(), err error) {
	c.deliver.Store(new(decoding(c, func(d Delivery, _ string) { handle(d) })))
	sub, err := c.nats.ChanSubscribe(string(Deliveries), c.ordered)
	return func() { _ = sub.Unsubscribe() }, err // a closed connection has no subscriptions
}

func decoding[M any](c *Conn, handle func(m M, reply string)) func(*nats.Msg) {
	return func(raw *nats.Msg) {
		var m M
		if err := proto.DecodeMap(raw.Data, &m); err != nil {
			c.log.Warn("a message on the bus cannot be read", "subject", raw.Subject, "cause", err)
			return
		}
		handle(m, raw.Reply)
	}
}

func (c *Conn) settle(reply string, body []byte, err error) {
	c.mu.Lock()
	r := c.requests[reply]
	delete(c.requests, reply)
	c.mu.Unlock()
	if r != nil {
		r.timeout.Stop()
		r.answer(body, err)
	}
}

func subscribe[M any](c *Conn, subject, group string, handle func(m M, reply string)) (stop func(), err error) {
	sub, err := c.nats.QueueSubscribe(subject, group, decoding(c, handle))
	if err != nil {
		return nil, err
	}
	return func() { _ = sub.Unsubscribe() }, sub.SetPendingLimits(maxPending, 32<<20) // a closed connection has no subscriptions
}
