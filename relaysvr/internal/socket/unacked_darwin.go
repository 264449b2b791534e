package socket

import "golang.org/x/sys/unix"

func unacked(fd uintptr) int {
	n, _ := unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_NWRITE) // 0 on an error, which the reader will meet too
	return n
}
