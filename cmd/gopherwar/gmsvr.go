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
	"github.com/gopherwar/gopherwar/cmd/internal/supervisor"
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
	partFlags
}

// roomSetup is what a supervised room is told.
type roomSetup struct {
	partSetup
	Settings gmsvr.Settings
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
	room.Log = logs.New(output, c.level())
	part, err := c.setup(room.Log)
	if err != nil {
		return err
	}
	room.Listener, room.Secret, room.Settings, room.RestoreWait = link.Listeners[0], part.Secret, file.Room(id), gmsvr.DefaultRestoreWait
	fmt.Printf("Room %d takes links from relays on %s. Ctrl-C stops it.\n", id, room.Listener.Addr())
	return gmsvr.Run(ctx, room)
}

func runSupervisedRoom(ctx context.Context, room gmsvr.Config, output io.Writer) error {
	var setup roomSetup
	parent, err := supervisor.Attach(&setup)
	if err != nil {
		return err
	}
	link, err := listen.Open(listen.Request{Flag: "--link", Addr: linkHost + ":0"})
	if err != nil {
		return err
	}
	room.Listener, room.Secret, room.Settings = link.Listeners[0], setup.Secret, setup.Settings
	room.Log, room.Heartbeat = logs.New(output, setup.LogLevel), parent.Heartbeat
	parent.Ready(room.Listener.Addr().String())
	return gmsvr.Run(parent.Watch(ctx, nil), room)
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
