package browsertest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/gopherwar/gopherwar/cmd/internal/testserver"
)

// timeFrames wraps the page's frame callback before the page starts.
const timeFrames = `{
	const request = requestAnimationFrame;
	window.frameTimes = [];
	window.requestAnimationFrame = (frame) => request((now) => {
		const start = performance.now();
		frame(now);
		frameTimes.push(performance.now() - start);
	});
}`

// BenchmarkFrame reports the script time of a frame at 1920x1080, in a room where 255 bots fight.
// Run it with -benchtime=300x.
func BenchmarkFrame(b *testing.B) {
	server := startServer(b, "--rooms", "1")
	p := play(b, server.URL+"/?name=Ann", chromedp.EmulateViewport(1920, 1080),
		command(page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: timeFrames}))
	testserver.Launch(b, "bots", "--to", server.TCP, "--room", "1", "--count", "255")
	p.wait(`world.gophers.size === 256`)

	first := eval[int](p, `frameTimes.length`)
	frames := 0
	for b.Loop() {
		frames++
	}
	// In steps, since a wait has a time limit and a machine without a GPU draws slowly.
	for n := 0; n < frames; n += 50 {
		p.wait(`frameTimes.length >= %d`, first+min(n+50, frames))
	}
	times := eval[[]float64](p, fmt.Sprintf(`frameTimes.slice(%d, %d)`, first, first+frames))
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "median-ms/frame")
	b.ReportMetric(times[len(times)*95/100], "p95-ms/frame")
}
