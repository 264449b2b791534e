//go:build !unix

package relaysvr

import "math"

func usableDescriptors() int { return math.MaxInt }
