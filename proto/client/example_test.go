package client_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
	"github.com/gopherwar/gopherwar/relaysvr"
)

// Ann bombs Bob, and sees it in her world.
func ExamplePlay() {
	addr, stop := startServer() // with gopherwar running, use client.DefaultAddr
	defer stop()
	ctx := context.Background()
	enter := func(name string, x int) *client.Player {
		player, err := client.Play(ctx, client.Config{Addr: addr, Room: 1})
		if err == nil {
			err = player.Spawn(ctx, proto.Spawn{Name: &name, X: &x, Y: new(200)})
		}
		if err != nil {
			log.Fatal(err)
		}
		return player
	}
	ann, bob := enter("Ann", 100), enter("Bob", 400)
	defer ann.Close()
	defer bob.Close()

	target := bob.World().Self
	ann.Fire(proto.Bomb, proto.Right, 100, 200)
	err := ann.Wait(ctx, func(w *client.World) bool {
		g := w.Gophers[target]
		return g != nil && int(g.Life) < w.Rules.MaxLife
	})
	victim := ann.World().Gophers[target]
	fmt.Println(victim.Name, "has life", victim.Life, err)
	// Output: Bob has life 4 <nil>
}

// A Conn sends and receives single packets, and a World follows them.
func ExampleDial() {
	addr, stop := startServer() // with gopherwar running, use client.DefaultAddr
	defer stop()
	ctx := context.Background()
	conn, err := client.Dial(ctx, addr, client.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer conn.Close()

	var world client.World
	err = conn.Send(client.Join(1, proto.Join{}), client.Spawn(1, proto.Spawn{Name: new("Ann")}))
	for err == nil && !world.Alive() {
		var p proto.Packet
		if p, err = conn.Receive(ctx); err == nil {
			err = world.Apply(p)
		}
	}
	fmt.Println("room", world.Room, "id", world.Self, err)
	// Output: room 1 id 1024 <nil>
}

// startServer runs a relay and room 1 in this process.
func startServer() (addr string, stop func()) {
	listen := func() net.Listener {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			log.Fatal(err)
		}
		return l
	}
	front, back, quiet := listen(), listen(), slog.New(slog.DiscardHandler)
	relay, err := relaysvr.New(relaysvr.Config{
		TCP: []net.Listener{front}, Rooms: map[proto.ServerID]string{1: back.Addr().String()}, Secret: "example", Log: quiet,
	})
	if err != nil {
		log.Fatal(err)
	}
	room := gmsvr.Config{ID: 1, Listener: back, Secret: "example", Incarnation: 1, Settings: gmsvr.DefaultSettings(), Log: quiet}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = gmsvr.Run(ctx, room) })
	running.Go(func() { _ = relay.Run(ctx) })
	for !relay.Rooms().Rooms[0].Up {
		time.Sleep(time.Millisecond)
	}
	return front.Addr().String(), func() { cancel(); running.Wait() }
}
