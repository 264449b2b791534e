package save

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/client"
)

// guess returns how many wrong passwords are looked at before the session is slowed.
func (s *session) guess(name func(try int) string) (tries int) {
	for tries < 1000 && s.try(client.Login(name(tries), "wrong")) == proto.CodeBadLogin {
		tries++
	}
	return tries
}

func TestGuessesAreSlowedAndTheOwnerStillGetsIn(t *testing.T) {
	t.Parallel()
	r, ann := startRig(t, sqliteFile(t)), func(int) string { return "Ann" }
	token := r.register("Ann").account.Token
	stranger := r.guest(cafe)
	if tries := stranger.guess(ann); tries != pairGuesses.burst {
		t.Errorf("one address had %d guesses", tries)
	}
	stranger.must(client.Login("Ann", password), proto.CodeSlowDown) // or the answer would tell that it is right
	r.guest(home).must(client.Login("Ann", password), "account")

	tries := pairGuesses.burst
	for i := range 20 {
		tries += r.guest(fmt.Sprintf("198.51.100.%d", i)).guess(ann)
	}
	if tries != accountGuesses.burst {
		t.Errorf("many addresses had %d guesses", tries)
	}
	r.guest(cafe).must(client.LoginByToken(token), "account").must(client.Unregister("wrong"), proto.CodeSlowDown)

	r.wait(pairGuesses.every)
	if tries := stranger.guess(ann); tries != 1 {
		t.Errorf("after a pause it had %d guesses", tries)
	}
	if tries := r.guest("203.0.113.1").guess(func(i int) string { return fmt.Sprint("nobody", i) }); tries != addressGuesses.burst {
		t.Errorf("one address tried %d names", tries)
	}
}

func TestACrowdBehindOneRouterGetsInButAFloodDoesNot(t *testing.T) {
	t.Parallel()
	r := startRig(t, sqliteFile(t))
	for i := range 200 {
		name := fmt.Sprint("pupil", i)
		s := r.guest(home).must(client.Register(name, password), "account")
		if i%4 == 0 {
			s.must(client.Login(name, "a typo"), proto.CodeBadLogin).must(client.Login(name, password), "account")
		}
	}
	for i := 200; i < DefaultSettings().RegistrationsPerHour; i++ {
		r.guest(home).must(client.Register(fmt.Sprint("spam", i), password), "account")
	}
	r.wait(time.Second) // gives back hashes, but not yet a registration
	r.guest(home).must(client.Register("more", password), proto.CodeSlowDown).must(client.Login("pupil1", password), "account")
	r.guest(cafe).must(client.Register("more", password), "account")
}

func TestAFullLaneRefusesAtOnceAndAWaitEndsInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, start := newServer(Config{Settings: DefaultSettings()}, time.Now).hashing, time.Now()
		var mu sync.Mutex
		refusedAfter := map[time.Duration]int{}
		var all sync.WaitGroup
		for range 100 {
			all.Go(func() {
				_, err := inLane(t.Context(), l, func() (any, error) { return <-time.After(time.Hour), nil })
				mu.Lock()
				defer mu.Unlock()
				if errors.Is(err, errBusy) {
					refusedAfter[time.Since(start)]++
				}
			})
		}
		all.Wait()
		if refusedAfter[0] != 67 || refusedAfter[l.patience] != 32 || l.patience > bus.Timeout/2 {
			t.Errorf("refused after: %v", refusedAfter)
		}
		late, cancel := context.WithTimeout(t.Context(), 0)
		defer cancel()
		if _, err := inLane(late, l, func() (int, error) { return 7, nil }); !errors.Is(err, errBusy) {
			t.Errorf("work whose time is up: %v", err)
		}
		if got, err := inLane(t.Context(), l, func() (int, error) { return 7, nil }); got != 7 {
			t.Errorf("the empty lane: %v", err)
		}
	})
}

func TestResultsPassWhileEveryHasherIsBusy(t *testing.T) {
	t.Parallel()
	r := startRig(t, sqliteFile(t))
	ann := r.register("Ann")
	r.server.hashing.running <- struct{}{}
	r.guest(home).must(client.Login("Ann", password), proto.CodeSlowDown)
	ann.report(bus.Result{Stint: "s", Totals: bus.Totals{Kills: 1}})
	if ann.must(client.LoginByToken(ann.account.Token), "account"); ann.account.Kills != 1 {
		t.Errorf("got %+v", ann.account)
	}
	<-r.server.hashing.running
	if tries := r.guest(home).guess(func(int) string { return "Ann" }); tries != pairGuesses.burst {
		t.Errorf("a login that was never looked at cost a guess: %d are left", tries)
	}
}

func TestALockedDatabaseGivesServiceDownAndRecovers(t *testing.T) {
	withEachServer(t, func(t *testing.T, r *rig) {
		ann := r.register("Ann")
		tx, err := r.database.connect(t).Begin()
		check(t, err)
		_, err = tx.Exec(`UPDATE accounts SET login = 9`)
		check(t, err)
		ann.must(client.Logout(), proto.CodeServiceDown)
		check(t, tx.Rollback())
		ann.must(client.LoginByToken(ann.account.Token), "account")
	})
}
