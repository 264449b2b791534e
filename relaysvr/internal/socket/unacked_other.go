//go:build !linux && !darwin

package socket

// Here the kernel does not tell, so a slow peer is noticed once the kernel's buffer is full.
func unacked(uintptr) int { return 0 }
