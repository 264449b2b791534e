package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"strconv"
	"time"

	"github.com/gopherwar/gopherwar/cmd/internal/config"
	"github.com/gopherwar/gopherwar/cmd/internal/listen"
	"github.com/gopherwar/gopherwar/cmd/internal/logs"
	"github.com/gopherwar/gopherwar/gmsvr"
	"github.com/gopherwar/gopherwar/proto"
)

const (
	linkHost = "127.0.0.1"
	// linkPortBase plus a room's id is its port, so that parts run by hand find each other with no flags.
	linkPortBase = 4100
)

type gmsvrCmd struct {
	ID   string `required:"" placeholder:"N" help:"The room's server id, from 1."`
	Link string `placeholder:"ADDR" help:"Take links from relays on this PORT or HOST:PORT (default: 127.0.0.1, port 4100 + N)."`
	memberFlags
}

func (*gmsvrCmd) Help() string {
	return `Start it before or after the relay. Players stay connected while it is restarted.

Examples:

	gopherwar gmsvr --id 1
	gopherwar gmsvr --id 2 --config my.toml
	gopherwar gmsvr --id 5 --link 10.0.0.7:4105 --secret-file secret`
}

func (c *gmsvrCmd) Run(ctx context.Context) error {
	output := openLog()
	defer output.Close()
	id, err := config.ParseRoom(c.ID)
	if err != nil {
		return fmt.Errorf("--id: %w", err)
	}
	room := gmsvr.Config{ID: id, Incarnation: uint64(time.Now().UnixMilli())}
	if c.Supervised {
		return runSupervisedRoom(ctx, room, output)
	}

	file, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	addr, err := linkAddress(id, c.Link)
	if err != nil {
		return fmt.Errorf("--link: %w", err)
	}
	link, err := listen.Open(listen.Request{Flag: "--link", Addr: addr})
	if err != nil {
		return err
	}
	defer link.Close()
	part, err := c.startByHand(roomName(id), logs.New(output, c.level()))
	if err != nil {
		return err
	}
	defer part.close()
	room.Log, room.Secret, room.Bus = part.log, part.secret, part.bus
	room.Listener, room.Settings, room.RestoreWait = link.Listeners[0], file.Room(id), gmsvr.DefaultRestoreWait
	fmt.Printf("Room %d takes links from relays on %s. Ctrl-C stops it.\n", id, room.Listener.Addr())
	return gmsvr.Run(ctx, room)
}

func runSupervisedRoom(ctx context.Context, room gmsvr.Config, output io.Writer) error {
	part, err := startSupervised(roomName(room.ID), output, &room.Settings)
	if err != nil {
		return err
	}
	defer part.close()
	link, err := listen.Open(listen.Request{Flag: "--link", Addr: linkHost + ":0"})
	if err != nil {
		return err
	}
	room.Listener, room.Log, room.Secret, room.Bus, room.Heartbeat = link.Listeners[0], part.log, part.secret, part.bus, part.parent.Heartbeat
	part.parent.Ready(room.Listener.Addr().String())
	return gmsvr.Run(part.watch(ctx, nil), room)
}

// linkAddress completes what a person gave as a room's address: nothing, a port, or a host and a port.
func linkAddress(id proto.ServerID, given string) (string, error) {
	if given == "" {
		port := linkPortBase + int(id)
		if port > math.MaxUint16 {
			return "", fmt.Errorf("room %d has no default port; give its address", id)
		}
		given = strconv.Itoa(port)
	}
	host, port, err := listen.Split(given, linkHost)
	if host == "localhost" { // a room has one listener
		host = linkHost
	}
	return net.JoinHostPort(host, strconv.Itoa(port)), err
}
