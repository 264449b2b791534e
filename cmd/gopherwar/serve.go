package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/gopherwar/gopherwar/cmd/internal/admin/bans"
	"github.com/gopherwar/gopherwar/cmd/internal/config"
	"github.com/gopherwar/gopherwar/cmd/internal/listen"
	"github.com/gopherwar/gopherwar/cmd/internal/secret"
	"github.com/gopherwar/gopherwar/cmd/internal/supervisor"
	"github.com/gopherwar/gopherwar/gmsvr/save"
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
	natsFlags
	Link string `placeholder:"ADDR" default:"0" help:"Let the cluster's relays link to room N at this HOST:PORT, with N added to a port other than 0 (default: free ports on 127.0.0.1)."`
	roomLinkFlags
	dbFlag
}

func (*serveCmd) Help() string {
	return `Examples:

	gopherwar                        play at http://localhost:5000
	gopherwar --lan                  let phones on your network join
	gopherwar --http 8080 --rooms 8
	gopherwar --config my.toml --images my-pictures
	gopherwar --db postgres://gopher@db.example/game --nats nats://bus.example:4222 --link 10.0.0.7:4100 --secret-file secret
	gopherwar --http :443 --tcp :4040 --tls-cert cert.pem --tls-key key.pem`
}

func (c *serveCmd) Run(ctx context.Context) error {
	output := c.openLog(supervisor.Name)
	defer output.Close()
	log := supervisor.Logger(output, c.style())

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
	if err := c.checkNATS(); err != nil {
		return err
	}
	links, err := c.links(rooms)
	if err != nil {
		return err
	}
	adminPort, err := c.listenForAdmin(defaultAdminPort)
	if err != nil {
		return err
	}
	release, err := c.takeDataFolder()
	if err != nil {
		return err
	}
	defer release()
	if err := bans.Check(c.Data); err != nil {
		return err
	}
	database, err := c.database(c.Data)
	if err != nil {
		return err
	}
	if err := database.Check(ctx); errors.Is(err, save.ErrUnreachable) {
		log.Warn("accounts are unavailable until the database answers", "cause", err)
	} else if err != nil && ctx.Err() == nil {
		return err
	}
	shared := partSetup{Secret: secret.New(), NATS: c.natsFlags, Lineage: rand.Text(), Data: c.Data, Log: c.style()}
	if c.NATS != "" || secret.Given(c.SecretFile) {
		if shared.Secret, err = c.findSecret(log); err != nil {
			return err
		}
	}
	// Children get all they need through their pipes, and must not take our variables for their own flags.
	unsetVariables(func(string) bool { return true })
	children, err := c.children(shared, file, front, links, database)
	if err != nil {
		return err
	}
	banner := front.banner("Gopher War is ready. Ctrl-C stops it.", proto.FirstRoom, c.LAN)
	addresses := front.addresses()
	s := supervisor.New(supervisor.Config{
		Program: program, Children: children, Output: output, Style: c.style(), Drain: c.Drain,
		Ready: func() { c.sayReady(log, banner, addresses...) },
	})
	stopAdmin, err := c.operate(s, adminPort, shared, file, links, log)
	if err != nil {
		return err
	}
	defer stopAdmin()
	s.Run(ctx)
	return nil
}

// links says how each room takes its links, and finds out now whether their ports are free.
func (c *serveCmd) links(rooms map[proto.ServerID]string) (map[proto.ServerID]linkSetup, error) {
	host, base, err := listen.Split(c.Link, linkHost)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--link: %w", err)
	case (c.LinkCA == "") != (c.LinkCert == ""):
		return nil, errors.New("this machine's relay and rooms must agree on TLS; give --link-cert, --link-key and --link-ca, or none of them")
	}
	links := map[proto.ServerID]linkSetup{}
	for id := range rooms {
		port := 0
		if base != 0 {
			port = base + int(id)
		}
		addr, err := linkAddress(id, net.JoinHostPort(host, strconv.Itoa(port)))
		if err != nil {
			return nil, fmt.Errorf("--link, for room %d: %w", id, err)
		}
		if links[id], err = c.linkAt(addr, c.SecretFile, c.NATS != ""); err != nil {
			return nil, err
		}
		switch link := links[id]; {
		case link.Port != "":
			return nil, errors.New("--advertise takes a host alone here, since each room has a port of its own")
		case !isLoopback(host) && (c.NATS == "" || c.DB == ""):
			return nil, errors.New("--link beyond this machine is for a cluster, whose machines share NATS and PostgreSQL; give --nats and --db")
		}
		trial, err := listenForLinks(addr)
		if err != nil {
			return nil, err
		}
		trial.Close()
	}
	return links, nil
}

// children takes the ports out of front. They stay ours until this process ends.
func (c *serveCmd) children(shared partSetup, file config.Config, front *front, links map[proto.ServerID]linkSetup, database save.Database) ([]supervisor.Child, error) {
	child := func(name string, tier supervisor.Tier, own any) supervisor.Child {
		return supervisor.Child{Name: name, Tier: tier, Args: []string{name, "--supervised"}, Setup: shared.with(own)}
	}
	setup := &relaySetup{frontSetup: front.frontSetup, Rooms: map[proto.ServerID]string{}}
	relay := child(relayName, supervisor.Front, setup)
	var err error
	if setup.HTTP, relay.Files, err = front.http.HandOver(relay.Files); err == nil {
		setup.TCP, relay.Files, err = front.tcp.HandOver(relay.Files)
	}
	children := []supervisor.Child{
		relay,
		child(saveName, supervisor.Service, saveSetup{database, file.Save}),
		child(chatName, supervisor.Service, file.Chat),
		child(zoneName, supervisor.Service, file.Zone),
	}
	for id, link := range links {
		setup.Rooms[id] = ""
		room := child(roomName(id), supervisor.Room, roomSetup{file.Room(id), link})
		room.Args = []string{"gmsvr", "--id", strconv.Itoa(int(id)), "--supervised"}
		children = append(children, room)
	}
	if c.NATS == "" {
		children = append(children, child(busName, supervisor.Bus, busFolder(c.Data)))
	}
	return children, err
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
