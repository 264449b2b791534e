// Command example joins a room, spawns, fires a bomb and reports what became of it.
//
//	go run ./proto/client/example -to localhost:4040
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

func main() {
	addr := flag.String("to", client.DefaultAddr, "the server: HOST:PORT, or a ws:// URL")
	flag.Parse()
	if err := play(*addr); err != nil {
		log.Fatal(err)
	}
}

func play(addr string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()

	outcome := make(chan proto.Packet, 1)
	player, err := client.Play(ctx, client.Config{Addr: addr, Room: 1, OnPacket: func(w *client.World, p proto.Packet) {
		if endsOwnShot(w, p) {
			outcome <- p
		}
	}})
	if err != nil {
		return err
	}
	defer player.Close()

	if err := player.Spawn(ctx, proto.Spawn{Name: new("Ann"), X: new(100), Y: new(200)}); err != nil {
		return err
	}
	world := player.World()
	fmt.Printf("%s is in room %d with life %d\n", world.Me().Name, world.Room, world.Me().Life)

	player.Fire(proto.Bomb, proto.Right, 100, 200)
	select {
	case p := <-outcome:
		fmt.Println("the bomb:", proto.Describe(p))
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// endsOwnShot reports whether the packet says that this player's shot has missed or hit.
func endsOwnShot(w *client.World, p proto.Packet) (own bool) {
	if p.Type == proto.TypeMissed {
		_ = proto.EachRecord(p.Body, func(r proto.Missed) { own = own || r.Owner == w.Self })
	}
	if p.Type == proto.TypeHit {
		_ = proto.EachRecord(p.Body, func(r proto.Hit) { own = own || r.Owner == w.Self })
	}
	return own
}
