package admin

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"time"
)

// Profile is answered with a file for `go tool pprof`.
const Profile Op[ProfileRequest, []byte] = "profile"

// CPU is the one kind of profile that takes time. The others have the runtime's names.
const CPU = "cpu"

// ProfileRequest says which profile to take.
type ProfileRequest struct {
	Kind     string        `json:"kind"`
	Duration time.Duration `json:"durationNanos"`
}

func takeProfile(ctx context.Context, request ProfileRequest) ([]byte, error) {
	var file bytes.Buffer
	if request.Kind != CPU {
		profile := pprof.Lookup(request.Kind)
		if profile == nil {
			return nil, fmt.Errorf("it has no profile of the kind %q", request.Kind)
		}
		if request.Kind == "heap" || request.Kind == "allocs" {
			runtime.GC() // they tell only of the time up to the last collection
		}
		err := profile.WriteTo(&file, 0)
		return file.Bytes(), err
	}
	if err := pprof.StartCPUProfile(&file); err != nil {
		return nil, fmt.Errorf("%w; wait until that profile has ended", err)
	}
	select {
	case <-time.After(request.Duration):
	case <-ctx.Done():
	}
	pprof.StopCPUProfile()
	return file.Bytes(), nil
}
