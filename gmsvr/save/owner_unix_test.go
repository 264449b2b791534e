//go:build unix

package save

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// The server runs as the folder's owner, and could not open what root had kept for itself.
func TestARestoreLeavesItsFilesToTheFoldersOwner(t *testing.T) {
	t.Parallel()
	database, owner := sqliteFile(t), os.Geteuid()
	if owner == 0 {
		owner = 12345
	}
	check(t, os.Chown(filepath.Dir(string(database)), owner, -1))
	files, err := filepath.Glob(string(restored(t, database, firstBackup)) + "*")
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		info, err := os.Stat(file)
		if check(t, err); int(info.Sys().(*syscall.Stat_t).Uid) != owner {
			t.Errorf("%s does not belong to user %d", file, owner)
		}
	}
}
