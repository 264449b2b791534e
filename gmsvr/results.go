package gmsvr

import (
	"math"
	"slices"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
)

const (
	// maxDebts bounds the results of ended stints that wait for the save server, some 200 bytes each. Past it the oldest is lost.
	maxDebts = 20_000
	// Debts are in the room's link.State under keys from here, above every seat's.
	firstDebtKey = math.MaxUint16 + 1
	// Kills, deaths and bags are reported at the next chores; counts that change all the time, this often.
	countsEvery = 10 * time.Second
	// A logout reaches the room through the relay, perhaps just after a receipt that shows it. This tells it from a missed Revocation.
	logoutGrace = 400 * time.Millisecond
)

// results reports accounts' stints to the save server, one report at a time, without ever waiting.
type results struct {
	debts    []debt // oldest first
	lastKey  uint32
	underWay bool
	urgent   bool // report at the next flush, not only at the next chores
	countsAt time.Time
}

type debt struct {
	key    uint32
	result bus.Result
}

func (r *room) owe(result bus.Result) {
	if len(r.results.debts) >= maxDebts {
		r.log.Error("the save server has been away for too long, and a result is lost", "player", r.results.debts[0].result.Player)
		r.payDebts(1)
	}
	r.results.lastKey = max(r.results.lastKey+1, firstDebtKey)
	r.results.debts, r.results.urgent = append(r.results.debts, debt{r.results.lastKey, result}), true
	r.put(r.results.lastKey, proto.EncodeMap(result))
}

func (r *room) payDebts(count int) {
	for _, d := range r.results.debts[:count] {
		r.remove(d.key)
	}
	r.results.debts = slices.Delete(r.results.debts, 0, count)
}

func (r *room) loadDebt(key uint32, encoded []byte) {
	d := debt{key: key}
	if err := proto.DecodeMap(encoded, &d.result); err != nil {
		r.log.Error("a result is lost", "cause", err)
		return
	}
	r.results.debts, r.results.lastKey = append(r.results.debts, d), max(r.results.lastKey, key)
}

// tendStints counts time played, and ends logins that a receipt has shown to be over.
func (r *room) tendStints() {
	for _, s := range r.seats.byPlayer {
		if s.Stint.ID == "" {
			continue
		}
		if s.gopher.Alive() {
			s.Stint.Played += choresEvery
			r.journal.note(s)
		}
		if s.newestLogin > s.Identity.Login && r.now.Sub(s.newestLoginAt) > logoutGrace {
			r.revoke(s)
		}
	}
	r.results.urgent = true
}

// report sends what the save server has not acknowledged.
func (r *room) report() {
	state := &r.results
	if !state.urgent || state.underWay || r.config.Bus == nil {
		return
	}
	state.urgent = false
	report := bus.Report{Room: r.config.ID}
	var paid uint32 // the key of the last debt in the report
	for _, d := range state.debts[:min(len(state.debts), bus.MaxResults/2)] {
		report.Results, paid = append(report.Results, d.result), d.key
	}
	counts := !r.now.Before(state.countsAt)
	for _, s := range r.seats.byPlayer {
		if s.Stint.ID != "" && len(report.Results) < bus.MaxResults {
			if result := s.result(); differs(result, s.acknowledged, counts) {
				report.Results = append(report.Results, result)
			}
		}
	}
	if counts && len(report.Results) < bus.MaxResults {
		state.countsAt = r.now.Add(countsEvery)
	}
	if state.underWay = len(report.Results) > 0; state.underWay {
		bus.Results.Ask(r.config.Bus, report, func(receipt bus.Receipt, err error) {
			go r.post(func() {
				if state.underWay = false; err == nil && len(receipt.Accounts) == len(report.Results) {
					r.takeReceipt(report, receipt, paid)
				}
			})
		})
	}
}

func differs(now, acknowledged bus.Result, counts bool) bool {
	a, b := now.Totals, acknowledged.Totals
	return now.Stint != acknowledged.Stint || now.Bag.Version == 0 || now.Bag.Version != acknowledged.Bag.Version ||
		a.Kills != b.Kills || a.Deaths != b.Deaths || counts && a != b
}

func (r *room) takeReceipt(report bus.Report, receipt bus.Receipt, paid uint32) {
	count := 0
	for count < len(r.results.debts) && r.results.debts[count].key <= paid {
		count++
	}
	r.payDebts(count)
	// A full report may have left some out. One that only waits for bags must not spin.
	progress := slices.ContainsFunc(report.Results, func(result bus.Result) bool { return result.Bag.Version > 0 || result.Bag.Lease == "" })
	r.results.urgent = r.results.urgent || len(r.results.debts) > 0 || len(report.Results) == bus.MaxResults && progress
	for i, result := range report.Results {
		s, standing := r.seats.byPlayer[result.Player], receipt.Accounts[i]
		if s == nil || s.Stint.ID != result.Stint {
			continue
		}
		if s.acknowledged = result; standing.Login != s.newestLogin {
			s.newestLogin, s.newestLoginAt = standing.Login, r.now
		}
		// A departing seat's ticket has left without the items, so the next room asks for them again.
		if standing.Granted && s.Lease.Version == 0 && s.Onward == nil {
			r.receiveBag(s, standing.Items)
		}
	}
}

// reportLast gives the save server a moment to take all results, since a room that stops may have no successor.
func (r *room) reportLast(deadline time.Time) {
	timeout := time.NewTimer(time.Until(deadline))
	defer timeout.Stop()
	if r.config.Bus == nil {
		return
	}
	// The first round may only finish a report that was under way.
	for round := 0; round < 2 || r.results.urgent; round++ {
		r.results.urgent, r.results.countsAt = true, time.Time{}
		for r.report(); r.results.underWay; {
			select {
			case errand := <-r.errands:
				errand()
			case <-timeout.C:
				return
			}
		}
	}
}
