package browsertest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gopherwar/gopherwar/cmd/internal/testserver"
)

var errNoChromium = errors.New("these tests need Chromium or Chrome on PATH")

// The browser talks to the tests through a pipe, and ends by itself when that closes.
var sharedBrowser = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return startBrowser(path)
		}
	}
	return nil, errNoChromium
})

var stopBrowser = func() {}

func TestMain(m *testing.M) {
	defer func() { stopBrowser() }()
	testserver.Main(m)
}

func startBrowser(path string) (context.Context, error) {
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.IgnoreCertErrors, // for the proxy's own certificate
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-timer-throttling", false),
	)...)
	ctx, cancel := chromedp.NewContext(allocator)
	stopBrowser = func() {
		_ = chromedp.Cancel(ctx) // lets the browser finish with its profile, so that the folder can be removed
		cancel()
		stop()
	}
	return ctx, chromedp.Do(ctx)
}

func browser(t testing.TB) context.Context {
	t.Helper()
	ctx, err := sharedBrowser()
	if errors.Is(err, errNoChromium) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return ctx
}
