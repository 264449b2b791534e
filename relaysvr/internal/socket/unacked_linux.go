package socket

import "golang.org/x/sys/unix"

func unacked(fd uintptr) int {
	n, _ := unix.IoctlGetInt(int(fd), unix.SIOCOUTQ) // 0 on an error, which the reader will meet too
	return n
}
