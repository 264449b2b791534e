package savetest

import (
	"net/http"
	"testing"

	"github.com/gopherwar/gopherwar/cmd/internal/testserver"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

func TestRecordsAndLoginsSurviveAKillOfEverything(t *testing.T) {
	t.Parallel()
	for _, database := range []string{"SQLite", "PostgreSQL"} {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			flags := []string{"--data", t.TempDir()}
			if database == "PostgreSQL" {
				flags = append(flags, "--db", testserver.Postgres(t))
			}
			s := start(t, flags...)
			ann := register(t, s, "Ann").join(1, "")
			ann.kill(connect(t, s).join(1, ""))
			awaitRecord(t, s, "Ann", 1, 0)
			register(t, s, "Bob")
			s.Child("save").Kill() // first, so that it closes nothing in good order
			s.Process.Kill()

			s = start(t, flags...)
			back := connect(t, s).must(client.LoginByToken(ann.account.Token), "")
			want := ann.account
			if want.Kills, want.LastRoom = 1, 1; back.account != want {
				t.Errorf("got %+v, want %+v", back.account, want)
			}
			back.join(1, "").kill(connect(t, s).must(client.Login("Bob", password), "").join(1, ""))
			awaitRecord(t, s, "Ann", 2, 0)
			var page proto.Leaderboard
			if getJSON(t, s.URL+"/api/leaderboard", &page); len(page.Players) != 2 || page.Players[0].Name != "Ann" {
				t.Errorf("got %+v", page)
			}
		})
	}
}

// The bound of 2 s is bus.Timeout, which proto/bus tests. Here the answers must come while the process is still frozen.
func TestAFrozenServiceGivesServiceDownAndTheGameGoesOn(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"save", "bus"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			ann, guest, lobby := register(t, s, "Ann").join(1, ""), connect(t, s).join(1, ""), connect(t, s)
			frozen := s.Child(name)
			frozen.Freeze()
			lobby.send(client.WhoAmI())
			var fault proto.Error
			if status := getJSON(t, s.URL+"/api/leaderboard", &fault); status != http.StatusServiceUnavailable || fault.Code != proto.CodeServiceDown {
				t.Errorf("the leaderboard gave %d, %+v", status, fault)
			}
			lobby.hear("service_down", func(_ proto.Packet, fault proto.Error) bool { return fault.Code == proto.CodeServiceDown })
			ann.kill(guest)
			if s.Child(name) != frozen {
				t.Fatal("the answers came only once it was replaced")
			}
			frozen.Thaw() // and finds the same result several times over
			awaitRecord(t, s, "Ann", 1, 0)
			ann.kill(guest)
			awaitRecord(t, s, "Ann", 2, 0)
		})
	}
}

func TestPartsByHandFindEachOtherInAnyOrder(t *testing.T) {
	t.Parallel()
	data, config := t.TempDir(), configFile(t, "")
	launch := func(args ...string) *testserver.Process {
		return testserver.Launch(t, append(args, "--data", data, "--config", config)...)
	}
	link := launch("gmsvr", "--id", "1", "--link", "0").WaitLog(`on (\S+)\. Ctrl-C`)[1]
	s := testserver.Ready(launch("relaysvr", "--route", "1="+link, "--http", "127.0.0.1:0", "--tcp", "127.0.0.1:0"))
	testserver.Until(t, "the room", func() bool {
		var list proto.RoomList
		getJSON(t, s.URL+"/api/rooms", &list)
		return list.Rooms[0].Up
	})
	ann, guest := connect(t, s).join(1, ""), connect(t, s).join(1, "")
	if ann.kill(guest); ann.ask(client.WhoAmI()) != proto.CodeServiceDown {
		t.Error("with no bus, something answers")
	}

	save, bus := launch("save"), launch("bus")
	ann.must(client.Register("Ann", password), "")
	bus.Kill()
	ann.kill(guest)
	save.Kill()
	launch("save")
	launch("bus") // on another port
	awaitRecord(t, s, "Ann", 1, 0)
	for _, service := range []string{"chat", "zone"} {
		launch(service).WaitLog("The " + service + " server answers")
	}
}
