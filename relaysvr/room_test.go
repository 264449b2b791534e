package relaysvr

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/gopherwar/gopherwar/proto"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestOnlyARoomThatWasNotConfiguredRetires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		registry := prometheus.NewRegistry()
		server := must(New(Config{Rooms: map[proto.ServerID]string{1: ""}, Portable: true, Metrics: registry, Log: slog.New(slog.DiscardHandler)}))
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go func() { _ = server.Run(ctx) }()
		server.SetRoom(2, "")
		want := func(rooms ...proto.RoomInfo) {
			t.Helper()
			if got := server.Rooms().Rooms; !slices.Equal(got, rooms) {
				t.Errorf("the rooms are %v, want %v", got, rooms)
			}
			for _, family := range must(registry.Gather()) {
				if family.GetName() == "gopherwar_relay_room_up" && len(family.GetMetric()) != len(rooms) {
					t.Errorf("the metrics have %d rooms, want %d", len(family.GetMetric()), len(rooms))
				}
			}
		}
		time.Sleep(retireAfter - time.Second)
		want(proto.RoomInfo{ID: 1}, proto.RoomInfo{ID: 2})
		time.Sleep(5 * time.Second)
		want(proto.RoomInfo{ID: 1})
	})
}
