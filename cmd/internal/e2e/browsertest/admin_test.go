package browsertest

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/gopherwar/gopherwar/cmd/internal/e2e/testclient"
	"github.com/gopherwar/gopherwar/cmd/internal/e2e/testserver"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
	"github.com/gopherwar/gopherwar/proto/loot"
)

// tapThrough taps an element, which must be large enough for a finger, and waits for the page that it leads to.
func (p *tab) tapThrough(selector string) {
	p.t.Helper()
	at := p.middleOf(selector)
	p.check(`$(%q).offsetHeight >= 44 && document.documentElement.scrollWidth <= 390`, selector)
	p.touch(input.DispatchTouchEventTypeTouchStart, at)
	doAndAwait(p, command(input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{},
	}), page.LoadEventFired)
}

func loginLink(operator testserver.Rig) string {
	return regexp.MustCompile(`\S+#code=\S+`).FindString(operator.Run("", "admin").Stdout)
}

func TestAReportIsHandledFromAPhone(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, "--rooms", "1", "--admin", "127.0.0.1:0", "--proxy", "127.0.0.1")
	afar := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: s.HTTP})
		r.Out.Header.Set("X-Forwarded-For", "203.0.113.9")
	}})
	t.Cleanup(afar.Close)
	const name, insult = "<b>もぐら</b>", `<img src=x onerror=alert(1)> 下手くそ`
	ann, rude := testclient.Connect(t, s.TCP).Enter(1, "ann"), testclient.Connect(t, afar.URL).Enter(1, name)
	ann.Insist(client.Say(proto.ScopeRoom, strings.Repeat("W", 150)), proto.TypeSaid)
	rude.Insist(client.Say(proto.ScopeRoom, insult), proto.TypeSaid)
	line := testclient.Decode[proto.Said](ann, ann.Next(proto.TypeSaid))
	ann.Insist(client.Report(line.From, line.At, "</p>暴言"), proto.TypeReported)
	rude.Cut()
	operator := testserver.New(t).In(s.Dir)
	testserver.Until(t, "the guest to be gone", func() bool { return !strings.Contains(operator.Run("", "players").Stdout, line.From) })

	link := loginLink(operator)
	p := open(t, link, phone) // as a chat's preview does
	p.check(`$('#code').value && !location.hash`)
	p.visit("about:blank")
	p.visit(link)
	p.tapThrough("button")
	p.tapThrough(`nav [href$=reports]`)
	p.sees("article h3", name)
	p.sees("article", "</p>暴言")
	p.sees(".meant", insult)
	p.check(`!$('main img') && !$('main b')`)

	p.tapThrough(".meant button")
	p.sees("#done", "Removed the line")
	p.sees(".meant del", insult)
	ann.Next(proto.TypeUnsaid)
	p.fill("[name=reason]", "暴言のため")
	p.tapThrough("[formaction$=mute]")
	p.sees("#done", "All guests at 203.0.113.9 are muted")
	p.fill("[name=reason]", "暴言のため")
	p.tapThrough("[formaction$=ban]")
	p.sees("#done", "The ban ends at")
	testclient.Connect(t, afar.URL).ThrownOut(proto.CodeBanned, "暴言のため")

	// The game's page is on the same host, so the browser sends the cookie. Even a form with the right token must fail.
	reports, form := eval[string](p, `location.href`), eval[string](p, `((form) => (form.action += '', form.outerHTML))($('[name=report]').form)`)
	p.expectsOutage.Store(true) // Chromium logs a refusal as it does a failed request
	p.visit(s.URL + "/healthz")
	eval[chromedp.Void](p, "void (document.body.innerHTML = `"+form+"`)")
	p.load(chromedp.Evaluate[chromedp.Void](`document.querySelector('button').click()`))
	p.sees("#failure", "no requests from other sites")

	p.visit(reports)
	p.tapThrough("[name=report]")
	p.sees("main", "No report is open.")
}

func TestARefusedFormOfTheAdminPageIsStillFilledIn(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, "--rooms", "1", "--admin", "127.0.0.1:0")
	ann := testclient.Connect(t, s.TCP).Enter(1, "ann")
	for _, line := range []string{"first", "second"} {
		ann.Insist(client.Say(proto.ScopeRoom, line), proto.TypeSaid)
	}
	p := open(t, loginLink(testserver.New(t).In(s.Dir)), phone)
	p.tapThrough("button")

	p.tapThrough(`nav [href$=bans]`)
	p.click("summary")
	p.fill("[name=address]", "203.0.113")
	p.click("[name=force]")
	p.tapThrough("[action$=ban] button")
	p.sees("details #failure", "203.0.113")
	p.check(`$('[name=address]').value === '203.0.113' && $('[name=force]').checked && !$('[name=with-address]').checked`)

	// A guest is banned by its address, and loopback needs --force.
	const older, reason = "article:nth-of-type(2) ", `"><img src=x> 暴言 & 1+1`
	p.tapThrough(`nav [href$=chat]`)
	p.click(older + "summary")
	p.fill(older+"[name=reason]", reason)
	eval[chromedp.Void](p, `void ($('`+older+`[name=for]').value = '')`)
	p.tapThrough(older + "[formaction$=ban]")
	p.sees(older+"#failure", "--force")
	p.check(`$(%q).value === %q && $('article [name=reason]').value === '' && !$('main img')`, older+"[name=reason]", reason)
	p.check(`$(%q).value === '' && $(%q).disabled`, older+"[name=for]", older+"[formaction$=mute]")

	p.click(older + "[name=force]")
	p.tapThrough(older + "[formaction$=ban]")
	p.sees("#done", "127.0.0.1")
	p.tapThrough(`nav [href$=bans]`)
	p.sees("article", "No end: "+reason)
}

func TestARefusedGiftOrDeletionIsNotOneTapFromARepeat(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, "--rooms", "1", "--admin", "127.0.0.1:0")
	testclient.Connect(t, s.TCP).Insist(client.Register("ann", "a long password"), proto.TypeAccount)
	operator := testserver.New(t).In(s.Dir)
	p := open(t, loginLink(operator), phone)
	p.tapThrough("button")
	p.tapThrough(`nav [href$=account]`)
	p.fill("[name=name]", "ann")
	p.tapThrough("[role=search] button")

	p.click("details:has([name=confirm]) summary")
	p.fill("[name=confirm]", "bob")
	p.tapThrough("[action$=delete-account] button")
	p.sees("details #failure", "nothing was deleted")
	p.check(`$('[name=confirm]').value === '' && $('[name=confirm]').getBoundingClientRect().bottom <= innerHeight`)

	p.click("details:has([name=acorns]) summary")
	p.fill("[name=acorns]", "12x")
	p.tapThrough("[action$=give] button")
	p.check(`$('[name=acorns]').value === '12x'`)
	operator.Run("", "give", "ann", "--acorns", strconv.Itoa(loot.MaxAcorns))
	p.fill("[name=acorns]", "12")
	p.tapThrough("[action$=give] button")
	p.sees("details #failure", "nothing was given")
	p.check(`$('[name=acorns]').value === ''`)
}
