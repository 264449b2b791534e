package browsertest

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/gopherwar/gopherwar/cmd/internal/testserver"
)

// tab is one person's browser. Any error or warning on its console fails the test.
type tab struct {
	t   testing.TB
	ctx context.Context
	// expectsOutage excuses the lines that Chromium itself logs for a request that got no answer.
	expectsOutage atomic.Bool
}

// A small window keeps software rendering cheap.
var smallWindow = chromedp.EmulateViewport(900, 560)

// open loads a page in a browser context of its own, after the actions that set the device up.
func open(t testing.TB, url string, setup ...chromedp.Action[chromedp.Void]) *tab {
	t.Helper()
	p := newTab(browser(t), t, chromedp.WithNewBrowserContext())
	p.do(smallWindow)
	p.do(setup...)
	p.do(chromedp.Navigate(url))
	return p
}

// play opens a link with a name in it, and waits until the gopher lives.
func play(t testing.TB, url string, setup ...chromedp.Action[chromedp.Void]) *tab {
	t.Helper()
	p := open(t, url, setup...)
	p.wait(`pilot.active`)
	return p
}

func newTab(parent context.Context, t testing.TB, options ...chromedp.ContextOption) *tab {
	ctx, cancel := chromedp.NewContext(parent, options...)
	p := &tab{t: t, ctx: ctx}
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			excused := p.expectsOutage.Load() && m.Source == "network"
			if m.IsException() || (m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleWarning) && !excused {
				t.Errorf("console: %v", m)
			}
		}
	}()
	t.Cleanup(func() {
		cancel()
		<-done
	})
	return p
}

func run[T any](p *tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, testserver.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if _, err := run(p, chromedp.Steps(actions...)); err != nil {
		p.t.Fatal(err)
	}
}

// command makes an action of a DevTools command whose answer does not matter.
func command[P, R any](cmd cdp.Command[P, R], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, cmd, params)
		return err
	})
}

// What an expression may use: the parts of the game, $ for an element, shown for its text if it is
// visible, named for a gopher, and colorAt for the canvas's pixel at a place in the arena.
const scope = `(async () => {
	const { connection, session, world, ground, pilot, skills, motion, viewport, account, chat, party, services } =
		(await import(new URL('js/main.js', location.href))).game;
	const $ = (selector) => document.querySelector(selector);
	const shown = (selector) => ($(selector)?.checkVisibility({ visibilityProperty: true }) ? $(selector).innerText : '');
	const named = (name) => [...world.gophers.values()].find((gopher) => gopher.name === name);
	const colorAt = (x, y) => {
		const at = viewport.toScreen({ x, y }), pen = new OffscreenCanvas(1, 1).getContext('2d');
		pen.drawImage($('#arena'), -Math.round(at.x * devicePixelRatio), -Math.round(at.y * devicePixelRatio));
		return pen.getImageData(0, 0, 1, 1).data.join();
	};
	return (%s);
})()`

func eval[T any](p *tab, expression string) T {
	p.t.Helper()
	value, err := run(p, chromedp.Evaluate[T](fmt.Sprintf(scope, expression), chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// wait polls from outside the page, since a hidden page has neither frames nor prompt timers.
func (p *tab) wait(format string, args ...any) {
	p.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(testserver.Patience); !eval[bool](p, "Boolean("+condition+")"); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\n%s", condition, eval[string](p,
				`JSON.stringify([connection.state, session.phase, pilot, [...world.gophers.values()], document.body.innerText])`))
		}
	}
}

// sees waits until an element is visible and holds the text.
func (p *tab) sees(selector, text string) {
	p.t.Helper()
	p.wait(`shown(%q).includes(%q)`, selector, text)
}

func (p *tab) check(format string, args ...any) {
	p.t.Helper()
	if condition := fmt.Sprintf(format, args...); !eval[bool](p, "Boolean("+condition+")") {
		p.t.Errorf("not true: %s", condition)
	}
}
