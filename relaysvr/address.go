package relaysvr

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// clientAddress follows X-Forwarded-For back through the configured proxies, and no further: the rest is the client's word.
func (s *Server) clientAddress(r *http.Request) netip.Addr {
	addr := peerAddress(r.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		if !s.isProxy(addr) {
			break
		}
		hop = strings.TrimSpace(hop)
		earlier, err := netip.ParseAddr(hop)
		if err != nil {
			if earlier = peerAddress(hop); !earlier.IsValid() {
				break
			}
		}
		addr = earlier.Unmap().WithZone("")
	}
	return addr
}

func (s *Server) isProxy(addr netip.Addr) bool {
	return slices.ContainsFunc(s.config.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(addr) })
}

func peerAddress(hostPort string) netip.Addr {
	addr, _ := netip.ParseAddrPort(hostPort) // peers without an IP address count as one
	return addr.Addr().Unmap().WithZone("")
}

// A home gets a whole IPv6 network of this size.
const homeBits = 64

// network is what counts as one address.
func network(addr netip.Addr) netip.Addr {
	if addr.Is6() && !addr.IsLoopback() {
		prefix, _ := addr.Prefix(homeBits) // cannot fail for IPv6
		return prefix.Addr()
	}
	return addr
}

func (s *session) network() netip.Prefix {
	if s.address.Is6() && !s.address.IsLoopback() {
		return netip.PrefixFrom(s.address, homeBits)
	}
	return netip.PrefixFrom(s.address, s.address.BitLen())
}
