package relaysvr

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// AllowsOrigin reports whether a request comes from the relay's own page, from one of Config.Origins, or from no page.
func (s *Server) AllowsOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" || slices.ContainsFunc(s.config.Origins, func(allowed string) bool { return allowed == "*" || sameOrigin(origin, allowed) }) {
		return true
	}
	// Behind a proxy the relay cannot know the scheme, so only the host and port count.
	if scheme, _, ok := strings.Cut(origin, "://"); ok && sameOrigin(origin, scheme+"://"+r.Host) {
		return true
	}
	s.complain("refused a request from another site; to allow it, add it to the setting origins (--origin)",
		"origin", origin[:min(len(origin), 200)], "host", r.Host[:min(len(r.Host), 200)])
	return false
}

func sameOrigin(a, b string) bool {
	canonical := func(origin string) string {
		u, err := url.Parse(origin)
		if err != nil || u.Host == "" {
			return origin
		}
		return u.Scheme + "://" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
	}
	return strings.EqualFold(canonical(a), canonical(b))
}
