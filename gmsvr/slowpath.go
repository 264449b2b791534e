package gmsvr

import (
	"context"

	"github.com/gopherwar/gopherwar/proto/bus"
)

// post has the room's goroutine run f. The bus's goroutines wait here, behind their own bounded queues.
func (r *room) post(f func()) {
	select {
	case r.errands <- f:
	case <-r.ended:
	}
}

// listenToBus subscribes to what the services tell rooms, until ctx ends.
func (r *room) listenToBus(ctx context.Context) error {
	conn := r.config.Bus
	if conn == nil {
		return nil
	}
	stop, err := bus.Revocations.Subscribe(conn, func(m bus.Revocation) { r.post(func() { r.applyRevocation(m) }) })
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, stop)
	if stop, err = bus.Parties(r.config.ID).Subscribe(conn, func(m bus.PartyNotice) { r.post(func() { r.setParties(m) }) }); err != nil {
		return err
	}
	context.AfterFunc(ctx, stop)
	return nil
}
