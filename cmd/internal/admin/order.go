// Package admin is how an operator reaches running processes. Each process has a Node, which serves its metrics and
// profiles on an admin address, and takes orders there and over the bus. A Client gives the orders.
//
// An order is sealed with a key that comes from the secret, so it can cross a shared NATS. A process carries it out
// once at most. An order that changes anything names its processes by an id that is new at each start, so a recording
// is of no use after a restart either.
//
// This package holds the orders and their way. Below it, console gives them for the commands, parts carries them out in
// a relay, room or service, and bans keeps the one list that they change.
package admin

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// patience is how long a process gets to answer, unless the order says otherwise.
	patience = 2 * time.Second
	// hop is allowed for each process that passes an order on.
	hop = 500 * time.Millisecond
)

// Process names one run of one process.
type Process struct {
	Name string `json:"name"`
	Host string `json:"host"`
	PID  int    `json:"pid"`
	// Instance is new at each start.
	Instance string `json:"instance"`
}

func (p Process) String() string { return fmt.Sprintf("%s (pid %d on %s)", p.Name, p.PID, p.Host) }

type order struct {
	ID   string    `json:"id"`
	Sent time.Time `json:"sent"`
	Op   string    `json:"op"`
	// To is empty for every process.
	To       []Process       `json:"to"`
	Patience time.Duration   `json:"patienceNanos"`
	Body     json.RawMessage `json:"body"`
}

func newOrder(op string, to []Process, body any, limit time.Duration) order {
	return order{ID: rand.Text(), Sent: time.Now(), Op: op, To: to, Patience: limit, Body: mustEncode(body)}
}

type reply struct {
	From  Process         `json:"from"`
	Error string          `json:"error,omitempty"`
	Body  json.RawMessage `json:"body,omitempty"`
}

// awaits returns the processes that the order names, and that have not replied.
func (o order) awaits(replies []reply) []Process {
	return slices.DeleteFunc(slices.Clone(o.To), func(p Process) bool {
		return slices.ContainsFunc(replies, func(r reply) bool { return r.From == p })
	})
}

func (o order) answeredBy(replies []reply) bool { return len(o.To) > 0 && len(o.awaits(replies)) == 0 }

// Op is a kind of order, which brings a Q and is answered with an A. Both travel as JSON, so a later release may add keys.
type Op[Q, A any] string

// Handle has the node answer such orders. Calls of handle may overlap.
func (op Op[Q, A]) Handle(n *Node, handle func(context.Context, Q) (A, error)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.handlers[string(op)] = func(ctx context.Context, body json.RawMessage) (json.RawMessage, error) {
		var q Q
		if err := json.Unmarshal(body, &q); err != nil {
			return nil, fmt.Errorf("cannot read the order: %w", err)
		}
		a, err := handle(ctx, q)
		if err != nil {
			return nil, err
		}
		return json.Marshal(a)
	}
}

// Answer is what one process made of an order.
type Answer[A any] struct {
	From  Process
	Value A
	Err   error
}

// Answers holds one Answer for each process.
type Answers[A any] []Answer[A]

// Err joins the failures, each with its process.
func (answers Answers[A]) Err() error {
	var failures []error
	for _, a := range answers {
		if a.Err != nil {
			failures = append(failures, fmt.Errorf("%v: %w", a.From, a.Err))
		}
	}
	return errors.Join(failures...)
}

// ErrNoAnswer is the failure of a process that did not answer in time. It may have carried the order out.
var ErrNoAnswer = errors.New("it did not answer; see its log, and try again")

// Ask gives the order to those processes, and returns their answers in the same order.
func (op Op[Q, A]) Ask(ctx context.Context, c *Client, to []Process, q Q) Answers[A] {
	return op.AskWithin(ctx, c, to, q, patience)
}

// AskWithin is Ask for an order that takes long.
func (op Op[Q, A]) AskWithin(ctx context.Context, c *Client, to []Process, q Q, limit time.Duration) Answers[A] {
	if len(to) == 0 {
		return nil
	}
	replies, _ := c.send(ctx, newOrder(string(op), to, q, limit)) // a failed route shows as missing replies
	answers := make(Answers[A], len(to))
	for i, p := range to {
		answers[i] = Answer[A]{From: p, Err: ErrNoAnswer}
		if at := slices.IndexFunc(replies, func(r reply) bool { return r.From == p }); at >= 0 {
			answers[i] = decodeAnswer[A](replies[at])
		}
	}
	return answers
}

// Poll asks every process that can be reached, and is only for orders that change nothing.
// The error says which routes have failed; there may be answers in spite of it.
func (op Op[Q, A]) Poll(ctx context.Context, c *Client, q Q) (answers Answers[A], err error) {
	replies, err := c.send(ctx, newOrder(string(op), nil, q, patience))
	for _, r := range replies {
		answers = append(answers, decodeAnswer[A](r))
	}
	return answers, err
}

func decodeAnswer[A any](r reply) Answer[A] {
	a := Answer[A]{From: r.From}
	if r.Error != "" {
		a.Err = errors.New(r.Error)
	} else {
		a.Err = json.Unmarshal(r.Body, &a.Value)
	}
	return a
}
