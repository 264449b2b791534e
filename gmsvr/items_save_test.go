package gmsvr

import (
	"maps"
	"slices"

	"github.com/gopherwar/gopherwar/proto/bus"
)

// modelSave keeps bags as bus.Bag describes. It tires of a silent lease only when told to, so one that is not released shows.
type modelSave struct {
	accounts map[string]*modelAccount
	ended    map[string]bool
}

type modelAccount struct {
	login, version uint64
	lease          string
	items          []byte
}

func (m *modelSave) store(report bus.Report) (receipt bus.Receipt) {
	for _, result := range report.Results {
		a, claim := m.accounts[result.Player], result.Bag
		if claim.Lease != "" && a.lease == "" && claim.Version == 0 && !m.ended[claim.Lease] {
			a.lease = claim.Lease
		}
		holds := claim.Lease != "" && claim.Lease == a.lease
		if holds && claim.Version > a.version {
			a.items, a.version = claim.Items, claim.Version
		}
		if claim.Release {
			if m.ended[claim.Lease] = true; holds {
				a.lease, a.version = "", 0
			}
		}
		granted := holds && !claim.Release && a.version == 0
		receipt.Accounts = append(receipt.Accounts, bus.Standing{Login: a.login, Granted: granted, Items: a.items})
	}
	return receipt
}

func (m *modelSave) giveUpOn(leases []string) {
	for _, lease := range leases {
		m.ended[lease] = true
	}
	for _, a := range m.accounts {
		if m.ended[a.lease] {
			a.lease, a.version = "", 0
		}
	}
}

// owedReport is what room.report would put on the bus, which virtual time cannot have.
func owedReport(r *room) (report bus.Report, paid uint32) {
	for _, d := range r.results.debts {
		report.Results, paid = append(report.Results, d.result), d.key
	}
	for _, player := range slices.Sorted(maps.Keys(r.seats.byPlayer)) {
		if s := r.seats.byPlayer[player]; s.Stint.ID != "" && differs(s.result(), s.acknowledged, false) {
			report.Results = append(report.Results, s.result())
		}
	}
	return report, paid
}
