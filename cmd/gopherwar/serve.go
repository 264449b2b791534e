package main

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/gopherwar/gopherwar/cmd/internal/config"
	"github.com/gopherwar/gopherwar/cmd/internal/secret"
	"github.com/gopherwar/gopherwar/cmd/internal/supervisor"
	"github.com/gopherwar/gopherwar/proto"
)

const (
	defaultRooms = 4
	// Each room is a process of some megabytes; more than this on one machine is a slip of the finger.
	maxRooms = 256
)

type serveCmd struct {
	frontFlags
	Rooms int `placeholder:"N" default:"${rooms}" help:"Run this many rooms (default: ${default})."`
	serverFlags
}

func (*serveCmd) Help() string {
	return `Examples:

	gopherwar                        play at http://localhost:5000
	gopherwar --lan                  let phones on your network join
	gopherwar --http 8080 --rooms 8
	gopherwar --config my.toml --images my-pictures
	gopherwar --http :443 --tcp :4040 --tls-cert cert.pem --tls-key key.pem`
}

func (c *serveCmd) Run(ctx context.Context) error {
	output := openLog()
	defer output.Close()
	log := supervisor.Logger(output, c.level())

	rooms, err := firstRooms(c.Rooms)
	if err != nil {
		return err
	}
	file, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	for _, id := range file.RoomIDs() {
		if int(id) > c.Rooms {
			log.Warn(fmt.Sprintf("[room.%d] has no effect, since only %d rooms run; --rooms sets their number", id, c.Rooms), "file", c.Config)
		}
	}
	// Looked up once, so that a child is restarted from this path even after an upgrade has replaced the file.
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find this program's file, to start its parts: %w", err)
	}
	front, err := c.open(file, log)
	if err != nil {
		return err
	}
	if err := c.makeDataFolder(); err != nil {
		return err
	}

	part := partSetup{Secret: secret.New(), LogLevel: c.level()}
	relay, err := relayChild(part, front, rooms)
	if err != nil {
		return err
	}
	children := []supervisor.Child{relay}
	for id := range rooms {
		children = append(children, supervisor.Child{
			Name:  roomName(id),
			Args:  []string{"gmsvr", "--id", strconv.Itoa(int(id)), "--supervised"},
			Setup: roomSetup{part, file.Room(id)},
		})
	}
	banner := front.banner("Gopher War is ready. Ctrl-C stops it.", proto.FirstRoom, c.LAN)
	supervisor.Run(ctx, supervisor.Config{
		Program: program, Children: children, Output: output, LogLevel: c.level(),
		Ready: func() { fmt.Print(banner) },
	})
	return nil
}

// relayChild takes the ports out of front. They stay ours until this process ends.
func relayChild(part partSetup, front *front, rooms map[proto.ServerID]string) (supervisor.Child, error) {
	setup := &relaySetup{partSetup: part, frontSetup: front.frontSetup, Rooms: rooms}
	child := supervisor.Child{Name: "relaysvr", Args: []string{"relaysvr", "--supervised"}, Setup: setup, Front: true}
	var err error
	if setup.HTTP, child.Files, err = front.http.HandOver(child.Files); err == nil {
		setup.TCP, child.Files, err = front.tcp.HandOver(child.Files)
	}
	return child, err
}

// firstRooms returns rooms 1 to count, with no addresses yet.
func firstRooms(count int) (map[proto.ServerID]string, error) {
	if count < 1 || count > maxRooms {
		return nil, fmt.Errorf("--rooms is %d, but must be from 1 to %d", count, maxRooms)
	}
	rooms := map[proto.ServerID]string{}
	for i := range proto.ServerID(count) {
		rooms[proto.FirstRoom+i] = ""
	}
	return rooms, nil
}

func roomName(id proto.ServerID) string { return "gmsvr" + strconv.Itoa(int(id)) }
