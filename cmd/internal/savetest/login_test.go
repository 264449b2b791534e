package savetest

import (
	"testing"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

// awaitBadge waits until u sees the other's gopher as that player, with or without a badge.
func (u *user) awaitBadge(other *user, name string, badge bool) {
	u.t.Helper()
	u.await("the badge of "+name, func() bool {
		g := u.Gophers[other.Self]
		return g != nil && g.Name == name && g.Account == badge && (g.Player == other.account.Player) == badge
	})
}

func TestTheBadgeFollowsALoginBeforeOrAfterTheJoin(t *testing.T) {
	t.Parallel()
	s := start(t)
	ann := register(t, s, "Ann").join(1, "").spawn(100, proto.Spawn{Name: new("Other")})
	impostor := connect(t, s).join(1, "").spawn(300, proto.Spawn{Name: new("Ann")})
	impostor.awaitBadge(ann, "Ann", true)
	ann.awaitBadge(impostor, "Ann", false)

	ann.awaitBadge(impostor.must(client.Register("Bob", password), ""), "Bob", true)
	ann.awaitBadge(impostor.must(client.Logout(), ""), "Bob", false)
	ann.awaitBadge(impostor.must(client.Login("bob", password), ""), "Bob", true)
	ann.awaitBadge(impostor.must(client.Unregister(password), ""), "Bob", false)

	// Past the moment at which a room would act on a receipt that shows an ended login.
	ann.spawn(shooterX, proto.Spawn{}).send(client.Move(1, shooterX, 300))
	impostor.send(client.Move(1, victimX, 300))
	impostor.await("its move", func() bool { return impostor.Me().X == victimX })
	for kills := range uint64(2) {
		ann.kill(impostor)
		awaitRecord(t, s, "Ann", kills+1, 0)
	}
}

func TestASecondLoginWins(t *testing.T) {
	t.Parallel()
	s := start(t)
	lobby := register(t, s, "Ann")
	first := connect(t, s).must(client.Login("Ann", password), "").join(1, "").spawn(100, proto.Spawn{})
	lobby.awaitReplaced()
	second := connect(t, s).must(client.LoginByToken(first.account.Token), "")
	first.awaitReplaced()

	if thief := connect(t, s).join(1, first.resume); thief.resumed || thief.spawn(300, proto.Spawn{}).Me().Account {
		t.Errorf("the old resume token gave %+v", thief.Me())
	}
	// As after a reload.
	if second.join(1, first.resume); second.Self != first.Self || !second.Alive() || !second.Me().Account {
		t.Errorf("the newer login resumed as %+v", second.Me())
	}
}

func TestAResumeKeepsTheLoginUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	s := start(t)
	ann := register(t, s, "Ann").join(1, "").spawn(100, proto.Spawn{})
	s.Kill("relaysvr")
	back := connect(t, s).join(1, ann.resume)
	if back.must(client.WhoAmI(), ""); back.account.Player != ann.account.Player || !back.Me().Account {
		t.Fatalf("it is back as %+v, %+v", back.account, back.Me())
	}

	token := back.must(client.ChangePassword(password, "apple pie"), "").account.Token
	back.await("a new resume token", func() bool { return back.resume != ann.resume })
	if connect(t, s).join(1, ann.resume).resumed {
		t.Error("the resume token from before the new password still gets the seat")
	}
	stranger := connect(t, s).must(client.LoginByToken(ann.account.Token), proto.CodeBadLogin).must(client.Login("Ann", password), proto.CodeBadLogin)
	loggedIn := back.resume
	back.must(client.Logout(), "").await("the badge's end", func() bool { return back.resume != loggedIn && back.Ready && !back.Me().Account })
	stranger.must(client.LoginByToken(token), proto.CodeBadLogin)
	if stranger.join(1, back.resume); !stranger.resumed || stranger.Me().Account {
		t.Errorf("after the logout, its seat is %+v", stranger.Me())
	}
	stranger.must(client.Unregister("apple pie"), proto.CodeNotLoggedIn)
}
