//go:build unix

package relaysvr

import (
	"math"
	"syscall"
)

func usableDescriptors() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt
	}
	most := int(min(limit.Cur, math.MaxInt32))
	return max(most-spareDescriptors, most/2)
}
