//go:build unix

package store

import (
	"os"
	"path/filepath"
	"syscall"
)

// giveToFolderOwner keeps a file that root has made usable for the server, which runs as the data folder's owner.
func giveToFolderOwner(file string) error {
	folder, err := os.Stat(filepath.Dir(file))
	if err != nil || os.Geteuid() != 0 {
		return err
	}
	if owner, ok := folder.Sys().(*syscall.Stat_t); ok {
		return os.Lchown(file, int(owner.Uid), int(owner.Gid))
	}
	return nil
}
