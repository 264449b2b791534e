//go:build !linux

package link

import "net"

func quicken(conn net.Conn) net.Conn { return conn }
