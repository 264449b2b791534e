package bans

import (
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestListsAgreeWhateverTheOrderOfMerging(t *testing.T) {
	entry := rapid.Custom(func(t *rapid.T) Ban {
		return Ban{
			Player: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "player"), Reason: rapid.SampledFrom([]string{"", "spam"}).Draw(t, "reason"),
			At: time.Unix(rapid.Int64Range(1, 3).Draw(t, "at"), 0), Lifted: rapid.Bool().Draw(t, "lifted"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		entries, one, other := rapid.SliceOf(entry).Draw(t, "entries"), List{}, List{}
		one.Merge(entries)
		other.Merge(rapid.Permutation(entries).Draw(t, "shuffled"))
		if !slices.Equal(one.Entries(), other.Entries()) || one.digest() != other.digest() || len(one.Merge(entries)) > 0 {
			t.Fatalf("%v and %v", one, other)
		}
	})
}

func TestABanFromAClockThatIsAheadCanBeLifted(t *testing.T) {
	list := List{}
	list.Merge([]Ban{{Player: "a", At: time.Now().Add(time.Hour)}})
	if list.Merge([]Ban{list.Stamp(Ban{Player: "a", Lifted: true})}); len(list.InForce()) > 0 {
		t.Error(list)
	}
}

func TestOnlyLiftedBansAreForgotten(t *testing.T) {
	entries, list := []Ban{{Player: "oldest", At: time.Unix(0, 0)}}, List{}
	for i := range maxLifted + 1 {
		entries = append(entries, Ban{Player: strconv.Itoa(i), At: time.Unix(int64(i+1), 0), Lifted: true})
	}
	list.Merge(entries)
	if _, kept := list["0"]; kept || len(list) != maxLifted+1 || len(list.InForce()) != 1 {
		t.Errorf("%d entries, %d in force", len(list), len(list.InForce()))
	}
}

func TestKeepersThatShareAFileLoseNothing(t *testing.T) {
	file, all := fileIn(t.TempDir()), List{}
	var keepers sync.WaitGroup
	for i := range byte(8) {
		entries := []Ban{all.Stamp(Ban{Network: netip.PrefixFrom(netip.AddrFrom4([4]byte{203, 0, 113, i}), 32), Reason: "\"あ\""})}
		all.Merge(entries)
		keepers.Go(func() {
			if err := store(t.Context(), file, entries); err != nil {
				t.Error(err)
			}
		})
	}
	keepers.Wait()
	if stored, err := read(file); err != nil || stored.digest() != all.digest() {
		t.Errorf("got %v, %v", stored, err)
	}
}
