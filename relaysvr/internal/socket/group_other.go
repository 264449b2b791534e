//go:build !linux

package socket

import "net"

// Group is a set of sockets that are read together. Only Linux has them; a nil Group does nothing.
type Group struct{}

// NewGroup returns nil.
func NewGroup() *Group { return nil }

// Hold does nothing.
func (*Group) Hold(bool) {}

// Poll does nothing.
func (*Group) Poll() {}

// Close does nothing.
func (*Group) Close() {}

func adopt(*Socket, net.Conn) transport { return nil }
