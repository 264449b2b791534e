package social

import (
	"maps"
	"time"

	"golang.org/x/time/rate"
)

// Limiter gives each player an allowance. It remembers only those who have spent some.
type Limiter struct {
	refill   rate.Limit
	burst    int
	byPlayer map[string]*rate.Limiter
}

// NewLimiter allows a burst at once, and perMinute in the long run.
func NewLimiter(perMinute, burst int) *Limiter {
	return &Limiter{rate.Limit(perMinute) / 60, burst, map[string]*rate.Limiter{}}
}

// Allow spends one of the player's allowance, if there is any.
func (l *Limiter) Allow(player string, now time.Time) bool {
	if l.byPlayer[player] == nil {
		l.byPlayer[player] = rate.NewLimiter(l.refill, l.burst)
	}
	return l.byPlayer[player].AllowN(now, 1)
}

// Rename carries what a player has spent through a login or logout.
func (l *Limiter) Rename(former, player string) {
	if spent := l.byPlayer[former]; spent != nil {
		l.byPlayer[player] = spent
		delete(l.byPlayer, former)
	}
}

// Sweep forgets those whose allowance is whole again.
func (l *Limiter) Sweep(now time.Time) {
	maps.DeleteFunc(l.byPlayer, func(_ string, left *rate.Limiter) bool { return left.TokensAt(now) >= float64(l.burst) })
}
