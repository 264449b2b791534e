package gmsvr

import (
	"testing"

	"github.com/gopherwar/gopherwar/proto"
)

var playerRules = withSettings(func(s *Settings) { s.PlayerRules, s.BombSpeed = true, 21 })

func spawnWith(rule string, value int) any {
	return map[string]any{"rules": map[string]int{rule: value}}
}

func TestRoomsOwnRulesHoldAndADifferenceIsLoggedOnce(t *testing.T) {
	play(t, func(s *stage) {
		for range 2 {
			c := s.relay.watcher()
			c.spawn(spawnWith("maxLife", 9))
			equal(s, "life", c.me().Life, 5)
			c.send(proto.TypeLeave, nil)
		}
		equal(s, "lines", len(s.room.lines.all()), 1)
	})
}

func TestFirstPlayersRulesHoldUntilTheLastHasLeft(t *testing.T) {
	play(t, func(s *stage) {
		ann, bob, watcher := s.relay.watcher(), s.relay.watcher(), s.room.link("b").watcher()
		own, brought := s.room.config.Settings.Rules, s.room.config.Settings.Rules
		brought.MaxLife = 9
		ann.takeTypes()
		ann.spawn(spawnWith("maxLife", 9))
		ann.wantTypes(proto.TypeWelcome, proto.TypeReady, proto.TypeEntered)
		bob.spawn(spawnWith("maxLife", 2))
		equal(s, "the second player's life", bob.me().Life, 9)
		ann.send(proto.TypeLeave, nil)
		equal(s, "rules", watcher.world.Rules, brought)
		bob.send(proto.TypeLeave, nil)
		equal(s, "rules of the empty room", watcher.world.Rules, own)
		equal(s, "welcomes", watcher.welcomes, 3)
	}, playerRules)
}

func TestBroughtRulesAreChecked(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.watcher()
		for rule, value := range map[string]int{"maxLife": 0, "width": 40000, "missileSpeed": 1000} {
			ann.spawn(spawnWith(rule, value))
			ann.wantErrors(proto.CodeBadPacket)
		}
		equal(s, "players and welcomes", [2]int{s.relay.status.Players, ann.welcomes}, [2]int{0, 1})
	}, playerRules)
}

func TestVisitorFitsABroughtArena(t *testing.T) {
	play(t, func(s *stage) {
		s.relay.connect().move(1900, 5)
		ann := s.relay.watcher()
		ann.spawn(spawnWith("width", 300))
		equal(s, "the visitor's x", ann.world.Gophers[1024].X, 300)
	}, playerRules)
}

func TestBroughtRulesOutliveACrashAndAResume(t *testing.T) {
	play(t, func(s *stage) {
		watcher, ann := s.relay.watcher(), s.relay.watcher()
		ann.spawn(spawnWith("maxLife", 9))
		s.room.crash()
		s.room.relink(s.relay)
		equal(s, "maxLife and life", [2]int{watcher.world.Rules.MaxLife, int(ann.me().Life)}, [2]int{9, 9})
		ann.disconnect()
		back := s.relay.resume(ann.token)
		equal(s, "maxLife and life", [2]int{back.world.Rules.MaxLife, int(back.me().Life)}, [2]int{9, 9})
	}, playerRules)
}
