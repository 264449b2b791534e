package savetest

import (
	"testing"

	"github.com/gopherwar/gopherwar/cmd/internal/testserver"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

func TestKillsWaitForTheSaveServerThroughCrashesAndAMove(t *testing.T) {
	t.Parallel()
	s := start(t, "--rooms", "2")
	ann, bob := register(t, s, "Ann").join(1, ""), register(t, s, "Bob").join(1, "")
	crash := func(room string) {
		s.Kill(room)
		ann.awaitWelcome()
		bob.awaitWelcome()
	}
	ann.kill(bob)
	awaitRecord(t, s, "Ann", 1, 0)
	crash("gmsvr1") // its successor reports that kill again

	s.Replace("save", func(save testserver.PID) {
		save.Freeze()
		ann.kill(bob)
		ann.join(2, "")
		bob.join(2, "")
		s.Kill("gmsvr1") // which owes two ended stints
		ann.kill(bob)
		crash("gmsvr2")
		if save.Alive() { // on a slow machine the supervisor is first
			save.Kill()
		}
	})
	awaitRecord(t, s, "Ann", 3, 0)

	s.Kill("bus")
	ann.kill(bob)
	ann.leave()
	awaitRecord(t, s, "Bob", 0, 4)
	if record := awaitRecord(t, s, "Ann", 4, 0); record.BestStreak != 4 || record.Rank != 1 {
		t.Errorf("got %+v", record)
	}
	if ann.must(client.WhoAmI(), ""); ann.account.Kills != 4 || ann.account.LastRoom != 2 {
		t.Errorf("got %+v", ann.account)
	}
}

func TestBotsSelfKillsAndPlayersRulesEarnNoRank(t *testing.T) {
	t.Parallel()
	s := start(t, "--rooms", "2", "--config", configFile(t, "[room.2]\nplayerRules = true"))
	easy := proto.DefaultRules()
	easy.BombDmg = easy.MaxLife
	ann, bob := register(t, s, "Ann").join(2, "").spawn(shooterX, proto.Spawn{Rules: &easy}), register(t, s, "Bob").join(2, "")
	ann.kill(bob)

	ann.join(1, "")
	bot := connect(t, s).join(1, "").spawn(victimX, proto.Spawn{Bot: true})
	ann.kill(bot)
	bot.leave()

	ann.send(client.Fire(1, proto.Bomb, proto.Right, shooterX, 300), client.Move(1, victimX, 300))
	ann.await("its own bomb", func() bool { return ann.dead(ann.Self) })
	awaitRecord(t, s, "Ann", 0, 1)

	ann.kill(bob.join(1, ""))
	awaitRecord(t, s, "Bob", 0, 1)
	if record := awaitRecord(t, s, "Ann", 1, 1); record.Hits != 1 || record.BestStreak != 1 {
		t.Errorf("got %+v", record)
	}
}

func TestAStopSavesTheLastKill(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := start(t, "--data", data)
	register(t, s, "Ann").join(1, "").kill(connect(t, s).join(1, ""))
	if code := s.Stop(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	if record := awaitRecord(t, start(t, "--data", data), "Ann", 1, 0); record.Shots != 1 {
		t.Errorf("got %+v", record)
	}
}
