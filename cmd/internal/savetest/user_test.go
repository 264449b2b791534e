package savetest

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/cmd/internal/testserver"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so more of them fit than there are cores. The command line still overrides this.
	if err := flag.Set("test.parallel", "4"); err != nil {
		panic(err)
	}
	testserver.Main(m)
}

const password = "carrot cake"

// start runs a server in which one bomb kills. The flags may name another config.
func start(t *testing.T, flags ...string) *testserver.Server {
	t.Helper()
	return testserver.Start(t, append([]string{"--rooms", "1", "--config", configFile(t, "")}, flags...)...)
}

func configFile(t *testing.T, more string) string {
	t.Helper()
	return testserver.WriteFile(t, t.TempDir()+"/config.toml", "[rules]\nmaxLife = 1\n"+more)
}

// user is one connection, read only while the test waits for something.
type user struct {
	t    *testing.T
	conn *client.Conn
	client.World
	resume  string
	resumed bool
	account proto.Account
}

func connect(t *testing.T, s *testserver.Server) *user {
	t.Helper()
	conn, err := client.Dial(t.Context(), s.TCP, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return &user{t: t, conn: conn}
}

func (u *user) send(requests ...proto.Request) {
	u.t.Helper()
	if err := u.conn.Send(requests...); err != nil {
		u.t.Fatal(err)
	}
}

// hear reads until done is true of a packet, which comes with its error if it is one.
func (u *user) hear(what string, done func(proto.Packet, proto.Error) bool) {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), testserver.Patience)
	defer cancel()
	for {
		var fault proto.Error
		var welcome proto.Welcome
		p, err := u.conn.Receive(ctx)
		switch {
		case err != nil:
		case p.Type == proto.TypeError:
			err = proto.DecodeMap(p.Body, &fault)
		case p.Type == proto.TypeAccount:
			err = proto.DecodeMap(p.Body, &u.account)
		case p.Type == proto.TypeWelcome:
			err = proto.DecodeMap(p.Body, &welcome)
			u.resume, u.resumed = welcome.Resume, welcome.Resumed
		}
		if err == nil {
			err = u.Apply(p)
		}
		if err == nil && done(p, fault) {
			return
		} else if err != nil || fault.Code.Closes() {
			u.t.Fatalf("waiting for %s: %v %s", what, err, fault.Code)
		}
	}
}

func (u *user) await(what string, met func() bool) {
	u.t.Helper()
	if !u.Ready || !met() {
		u.hear(what, func(proto.Packet, proto.Error) bool { return u.Ready && met() })
	}
}

func (u *user) awaitWelcome() {
	u.t.Helper()
	u.hear("a welcome", func(p proto.Packet, _ proto.Error) bool { return p.Type == proto.TypeReady })
}

func (u *user) awaitReplaced() {
	u.t.Helper()
	u.hear("replaced", func(_ proto.Packet, fault proto.Error) bool { return fault.Code == proto.CodeReplaced })
}

// ask returns the code of the save server's answer, which is empty for a success.
func (u *user) ask(request proto.Request) (code proto.Code) {
	u.t.Helper()
	u.send(request)
	u.hear("the save server", func(p proto.Packet, fault proto.Error) bool {
		code = fault.Code
		return p.Type == proto.TypeAccount || p.Type == proto.TypeLoggedOut || fault.Server != nil && *fault.Server == proto.Save
	})
	return code
}

// must asks again, as a person would, while the save server is starting or the machine is too busy for it.
func (u *user) must(request proto.Request, want proto.Code) *user {
	u.t.Helper()
	var got proto.Code
	testserver.Until(u.t, "the save server's answer", func() bool {
		got = u.ask(request)
		return got != proto.CodeServiceDown && got != proto.CodeSlowDown
	})
	if got != want {
		u.t.Fatalf("%s: got %q, want %q", proto.Describe(request.Packet), got, want)
	}
	return u
}

func register(t *testing.T, s *testserver.Server, name string) *user {
	t.Helper()
	return connect(t, s).must(client.Register(name, password), "")
}

func (u *user) join(room proto.ServerID, resume string) *user {
	u.t.Helper()
	u.send(client.Join(room, proto.Join{Resume: resume}))
	u.awaitWelcome()
	return u
}

func (u *user) spawn(x int, spawn proto.Spawn) *user {
	u.t.Helper()
	spawn.X, spawn.Y = &x, new(300)
	if !u.Alive() {
		u.send(client.Spawn(u.Room, spawn))
	}
	u.await("its gopher", u.Alive)
	return u
}

const shooterX, victimX = 200, 500

// kill brings both into the fight, and returns once both have seen the victim die.
func (u *user) kill(victim *user) {
	u.t.Helper()
	u.spawn(shooterX, proto.Spawn{})
	victim.spawn(victimX, proto.Spawn{})
	u.send(client.Fire(u.Room, proto.Bomb, proto.Right, shooterX, 300))
	u.hear("the hit", func(p proto.Packet, _ proto.Error) bool { return p.Type == proto.TypeHit && u.dead(victim.Self) })
	victim.await("its death", func() bool { return victim.dead(victim.Self) })
}

func (u *user) dead(id uint16) bool { return u.Gophers[id] != nil && u.Gophers[id].Life == 0 }

func (u *user) leave() {
	u.t.Helper()
	u.send(client.Leave(u.Room))
	u.hear("its leave", func(p proto.Packet, _ proto.Error) bool { return p.Type == proto.TypeLeft && u.Me() == nil })
}

func getJSON(t *testing.T, url string, body any) (status int) {
	t.Helper()
	reply, err := (&http.Client{Timeout: testserver.Patience}).Get(url)
	if err == nil {
		defer reply.Body.Close()
		err = json.NewDecoder(reply.Body).Decode(body)
	}
	if err != nil {
		t.Fatal(err)
	}
	return reply.StatusCode
}

// awaitRecord waits for exactly that score. Since scores only rise, it fails at once on a higher one.
func awaitRecord(t *testing.T, s *testserver.Server, name string, kills, deaths uint64) (record proto.PlayerRecord) {
	t.Helper()
	testserver.Until(t, fmt.Sprintf("%s to have %d kills and %d deaths", name, kills, deaths), func() bool {
		time.Sleep(40 * time.Millisecond) // spares the CPU
		status := getJSON(t, s.URL+"/api/players/"+name, &record)
		if record.Kills > kills || record.Deaths > deaths {
			t.Fatalf("got %+v, want %d kills and %d deaths", record, kills, deaths)
		}
		return status == http.StatusOK && record.Kills == kills && record.Deaths == deaths
	})
	return record
}
