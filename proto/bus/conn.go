// Package bus is the slow path: what servers say to each other over NATS, and a connection that never makes them wait.
// Messages are MessagePack maps, so a later release may add keys.
package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/time/rate"

	"github.com/gopherwar/gopherwar/proto"
)

const (
	// Timeout is how long a request waits. A client is told service_down within 2 s.
	Timeout = 1500 * time.Millisecond
	// maxQueued bounds the messages that wait for NATS. Past it they are dropped, and requests fail.
	maxQueued = 4096
	// maxPending bounds the messages that wait for one subscriber. Past it NATS drops them.
	maxPending = 8192
)

// errDown says that the bus, or whoever should answer, is down or too slow. The request may still have had its effect.
var errDown = errors.New("no answer over the bus")

// Options say where the bus is.
type Options struct {
	// URL names one or more NATS servers. If it is empty, the address comes from SetAddress.
	URL   string
	Token string
	// CAFile holds the PEM certificates that vouch for the servers, in place of the system's. CertFile and KeyFile are
	// this client's own. Either turns TLS on. CredsFile is a NATS user's JWT and seed. All are read at each connection.
	CAFile, CertFile, KeyFile, CredsFile string
	// Name is this process's, for NATS's monitoring.
	Name string
	Log  *slog.Logger
}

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

// Connect returns at once, also if the bus is not there yet.
func Connect(options Options) (*Conn, error) {
	c := &Conn{
		log: cmp.Or(options.Log, slog.Default()), inbox: nats.NewInbox() + ".", requests: map[string]*request{},
		queue: make(chan *nats.Msg, maxQueued), ordered: make(chan *nats.Msg, maxPending), closing: make(chan struct{}),
	}
	settings := []nats.Option{
		nats.Name(options.Name), nats.Token(options.Token),
		nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(100 * time.Millisecond), nats.ReconnectJitter(100*time.Millisecond, 500*time.Millisecond),
		nats.ReconnectBufSize(-1), // what was said during an outage is stale after it
		nats.PingInterval(5 * time.Second), nats.FlusherTimeout(Timeout), nats.NoCallbacksAfterClientClose(),
		nats.ConnectHandler(c.cameUp), nats.ReconnectHandler(c.cameUp),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { c.log.Warn("trouble on the bus", "cause", err) }),
	}
	if options.URL == "" {
		settings = append(settings, nats.SetCustomDialer(dialer{c}))
	} else {
		settings = append(settings, c.remoteSettings(options)...)
	}
	var err error
	if c.nats, err = nats.Connect(options.URL, settings...); err != nil {
		return nil, fmt.Errorf("cannot use the NATS address or its files: %w", err)
	}
	c.loops.Go(c.publishLoop)
	c.loops.Go(c.receiveLoop)
	if _, err = c.nats.ChanSubscribe(c.inbox+"*", c.ordered); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// remoteSettings are for servers that may be on other machines, which can vanish without a word or refuse us.
func (c *Conn) remoteSettings(options Options) []nats.Option {
	complain := &rate.Sometimes{Interval: 30 * time.Second}
	settings := []nats.Option{
		nats.PingInterval(time.Second), // a silent server is left within 3 s
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) {
			complain.Do(func() { c.log.Warn("cannot connect to NATS; still trying", "cause", err) })
		}),
	}
	if options.CAFile != "" {
		settings = append(settings, nats.RootCAs(options.CAFile))
	}
	if options.CertFile != "" || options.KeyFile != "" {
		settings = append(settings, nats.ClientCert(options.CertFile, options.KeyFile))
	}
	if options.CredsFile != "" {
		settings = append(settings, nats.UserCredentials(options.CredsFile))
	}
	return settings
}

// SetAddress gives the HOST:PORT of a bus that has no fixed URL.
func (c *Conn) SetAddress(addr string) {
	c.address.Store(&addr)
	if !c.Up() {
		_ = c.nats.ForceReconnect() // only cuts the pause between tries short
	}
}

type dialer struct{ conn *Conn }

func (d dialer) Dial(network, _ string) (net.Conn, error) {
	addr := d.conn.address.Load()
	if addr == nil {
		return nil, errors.New("the bus has not started yet")
	}
	return (&net.Dialer{Timeout: Timeout}).DialContext(context.Background(), network, *addr)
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
