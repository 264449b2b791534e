package save

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gopherwar/gopherwar/gmsvr/internal/bustest"
	"github.com/gopherwar/gopherwar/gmsvr/save/internal/store"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/client"
)

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(fmt.Sprint(err), text) {
			t.Errorf("got %v, want an error with %q", err, text)
		}
	}
}

func restored(t *testing.T, database Database, file string) Database {
	t.Helper()
	_, err := database.Restore(t.Context(), file)
	check(t, err)
	return database
}

func TestABackupUnderWritesIsOneMomentAndRestoresAnywhere(t *testing.T) {
	withEachServer(t, func(t *testing.T, r *rig) {
		ann, bob := r.register("Ann").account, r.register("Bob").account
		duel := func(r *rig, score uint32) {
			r.send(bus.Report{Room: 1, Results: []bus.Result{
				{Stint: "a", Player: ann.Player, Totals: bus.Totals{Kills: score}}, {Stint: "b", Player: bob.Player, Totals: bus.Totals{Deaths: score}},
			}})
		}
		duel(r, 1)
		playing, stop := context.WithCancel(t.Context())
		var room sync.WaitGroup
		room.Go(func() {
			for score := uint32(2); playing.Err() == nil; score++ {
				duel(r, score)
			}
		})
		file := filepath.Join(t.TempDir(), "back up?#%.db")
		err := r.database.Backup(t.Context(), file)
		stop()
		room.Wait()
		check(t, err)
		wantError(t, r.database.Backup(t.Context(), file), "exists")
		_, err = r.database.Restore(t.Context(), file)
		wantError(t, err, map[bool]string{false: "another server", true: "has accounts"}[store.IsPostgres(string(r.database))])

		for name, empty := range databases {
			t.Run(name, func(t *testing.T) {
				r := startRig(t, restored(t, empty(t), file))
				r.guest(home).must(client.LoginByToken(ann.Token), "account").must(client.Login("Bob", password), "account")
				if kills, deaths := r.record("Ann").Kills, r.record("Bob").Deaths; kills == 0 || kills != deaths {
					t.Errorf("%d kills, but %d deaths", kills, deaths)
				}
				if duel(r, 1_000_000); r.record("Ann").Kills != 1_000_000 {
					t.Errorf("the stint and its account are of different moments: %+v", r.record("Ann"))
				}
			})
		}
	})
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	onEach(t, func(t *testing.T, database Database) {
		restored(t, database, firstBackup).exec(t, `INSERT INTO gopherwar_format (version_id, is_applied) VALUES (999, true)`)
		wantError(t, database.Check(t.Context()), "format 999", "run that release")
		wantError(t, Run(t.Context(), Config{Bus: bustest.Start(t).Connect(t), Database: database, Settings: DefaultSettings()}), "format 999")
	})
}

func TestADamagedFileIsRefusedUntouchedAndRestoreKeepsIt(t *testing.T) {
	t.Parallel()
	good, err := os.ReadFile(firstBackup)
	check(t, err)
	const page = 4096
	for name, damaged := range map[string][]byte{
		"empty": {}, "text": []byte("not a database"), "cut short": good[:len(good)/2],
		"a page overwritten": append(bytes.Clone(good[:len(good)-page]), bytes.Repeat([]byte{0xA5}, page)...),
	} {
		database := sqliteFile(t)
		check(t, os.WriteFile(string(database), damaged, 0o600))
		wantError(t, database.Check(t.Context()), "is damaged", "gopherwar restore")
		_, err := store.Open(t.Context(), string(database))
		wantError(t, err, "is damaged")
		_, err = sqliteFile(t).Restore(t.Context(), string(database))
		wantError(t, err, "not a backup")
		if beside, _ := filepath.Glob(string(database) + "-*"); len(beside) > 0 {
			t.Errorf("%s: the check left %v", name, beside)
		}

		setAside, err := database.Restore(t.Context(), firstBackup)
		check(t, errors.Join(err, database.Check(t.Context())))
		if kept, err := os.ReadFile(filepath.Join(setAside, "save.db")); err != nil || !bytes.Equal(kept, damaged) {
			t.Errorf("%s: the file was changed: %v", name, err)
		}
	}
}

func TestCommitsWithoutTheirDatabaseAreRefused(t *testing.T) {
	t.Parallel()
	database := sqliteFile(t)
	check(t, os.WriteFile(string(database)+"-wal", []byte("commits"), 0o600))
	wantError(t, database.Check(t.Context()), "save.db-wal is there")
	wantError(t, database.Backup(t.Context(), filepath.Join(t.TempDir(), "backup")), "there is no database")
}

func TestServersThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	url := string(postgresDatabase(t))
	var all sync.WaitGroup
	for range 3 {
		all.Go(func() {
			s, err := store.Open(t.Context(), url)
			if err == nil {
				err = s.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

func TestAWrongURLIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	for _, url := range []string{"mysql://ann:hunter2@127.0.0.1/x", "postgres://ann:hunter2%zz@127.0.0.1:x/"} {
		database, err := FindDatabase(url, "")
		if err == nil {
			err = database.Check(t.Context())
		}
		if wantError(t, err, "postgres://"); strings.Contains(fmt.Sprint(err, database), "hunter2") {
			t.Errorf("the password shows: %v, %v", err, database)
		}
	}
	wantError(t, Database(strings.Replace(string(postgresDatabase(t)), "gopherwar_test_", "missing_", 1)).Check(t.Context()), "does not exist", "correct the URL")
}

func TestAServerWaitsForAFrozenDatabaseAndStillBeats(t *testing.T) {
	t.Parallel()
	frozen, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer frozen.Close()
	database := Database("postgres://ann@" + frozen.Addr().String() + "/x?sslmode=disable")
	if err := database.Check(t.Context()); !errors.Is(err, ErrUnreachable) {
		t.Errorf("got %v", err)
	}
	ctx, stop := context.WithCancel(t.Context())
	check(t, Run(ctx, Config{
		Bus: bustest.Start(t).Connect(t), Database: database, Settings: DefaultSettings(), Log: slog.New(slog.DiscardHandler),
		Heartbeat: stop, Ready: func() { t.Error("it is ready") },
	}))
}

func TestAFailedBackupNamesItsCauseAndCure(t *testing.T) {
	t.Parallel()
	database, dir := restored(t, sqliteFile(t), firstBackup), t.TempDir()
	wantError(t, database.Backup(t.Context(), filepath.Join(dir, "missing", "monday.db")), "cannot write in the folder", "choose another")
	check(t, os.WriteFile(string(database), []byte("not a database"), 0o600))
	wantError(t, database.Backup(t.Context(), filepath.Join(dir, "monday.db")), "cannot copy the database", "free space")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
