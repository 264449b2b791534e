package page

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/gopherwar/gopherwar/cmd/internal/admin"
	"github.com/gopherwar/gopherwar/cmd/internal/admin/console"
	"github.com/gopherwar/gopherwar/proto"
)

// act hands a form to the console, which checks it.
type act func(context.Context, *console.Console, form) error

// acts are by the last word of their path.
var acts = map[string]act{
	"kick": func(ctx context.Context, c *console.Console, f form) error {
		return c.Kick(ctx, f.who(), f.text("reason"))
	},
	"ban":   ban,
	"unban": func(ctx context.Context, c *console.Console, f form) error { return c.Unban(ctx, f.text("subject")) },
	"mute":  mute,
	"unmute": func(ctx context.Context, c *console.Console, f form) error {
		return c.Unmute(ctx, f.text("player"))
	},
	"remove-line": removeLine,
	"close-report": func(ctx context.Context, c *console.Console, f form) error {
		return c.CloseReport(ctx, f.text("report"))
	},
	"end-room": func(ctx context.Context, c *console.Console, f form) error { return c.EndRoom(ctx, f.text("code")) },
	"announce": func(ctx context.Context, c *console.Console, f form) error { return c.Announce(ctx, f.text("text")) },
	"reload":   func(ctx context.Context, c *console.Console, _ form) error { return c.Reload(ctx) },
	"give":     give,
	"reset-account": func(ctx context.Context, c *console.Console, f form) error {
		return c.ResetAccount(ctx, f.text("name"), f.text("url"))
	},
	"rename-account": renameAccount,
	"delete-account": deleteAccount,
}

func (p *page) carryOut(name string, do act) handler {
	return func(w http.ResponseWriter, r *http.Request, s *session) {
		// A phone that loses its network must not leave an act half done.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), workTime)
		defer cancel()
		var said strings.Builder
		c, err := console.Open(ctx, p.Client(), &said, p.Program)
		if err == nil {
			err = do(ctx, c, form{r.PostForm})
		}
		// The process that has carried it out logs the particulars. What was said may hold a reset link.
		p.log.Info("acted on the admin page", "act", name, "ok", err == nil, "login", s.number, "from", r.RemoteAddr)
		outcome := newNotice(said.String(), err)
		if err != nil {
			outcome.Act, outcome.Sent = r.URL.Path, r.PostForm.Encode()
		}
		s.swapNotice(outcome)
		http.Redirect(w, r, wayBack(r.PostForm.Get("back")), http.StatusSeeOther)
	}
}

// wayBack leads only to a view, whatever a form says.
func wayBack(wanted string) string {
	u, err := url.Parse(wanted)
	if err != nil || !slices.ContainsFunc(views, func(v view) bool { return v.Path() == u.Path }) {
		return admin.PagePath
	}
	return (&url.URL{Path: u.Path, RawQuery: u.Query().Encode()}).String()
}

type form struct{ url.Values }

func (f form) text(field string) string { return strings.TrimSpace(f.Get(field)) }

// who is by id for a form in a list, and else by whatever was typed.
func (f form) who() console.Who {
	if id := f.text("player"); id != "" {
		return console.Who{Text: id, ByID: true, Account: f.text("account")}
	}
	return console.Who{Text: f.text("name")}
}

// span is 0 for no end.
func (f form) span() (time.Duration, error) {
	if f.text("for") == "" {
		return 0, nil
	}
	return console.ParseSpan(f.text("for"))
}

// backTo changes the view that follows the act.
func (f form) backTo(view string, query url.Values) {
	f.Set("back", admin.PagePath+view+"?"+query.Encode())
}

func ban(ctx context.Context, c *console.Console, f form) error {
	span, err := f.span()
	request := console.BanRequest{
		Who: f.who(), Address: f.text("address"), WithAddress: f.Has("with-address"), Reason: f.text("reason"), For: span, Force: f.Has("force"),
	}
	switch {
	case err != nil:
		return err
	case (request.Text == "") == (request.Address == ""):
		return errors.New("give either a name or an address")
	}
	return c.Ban(ctx, request)
}

func mute(ctx context.Context, c *console.Console, f form) error {
	span, err := f.span()
	if err != nil {
		return err
	}
	return c.Mute(ctx, console.MuteRequest{Who: f.who(), For: span, Reason: f.text("reason"), Force: f.Has("force")})
}

func removeLine(ctx context.Context, c *console.Console, f form) error {
	at, err := strconv.ParseInt(f.text("line"), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not the id of a line", f.text("line"))
	}
	return c.RemoveLine(ctx, at)
}

func give(ctx context.Context, c *console.Console, f form) error {
	var acorns *int
	if typed := f.text("acorns"); typed != "" {
		number, err := strconv.Atoi(norm.NFKC.String(typed))
		if err != nil {
			return fmt.Errorf("%q is not a number of acorns, or is far too large; write digits alone", typed)
		}
		acorns = &number
	}
	gift, err := console.NewGift(f.text("name"), acorns, strings.Fields(f.text("gear"))...)
	if err != nil {
		return err
	}
	// A gift that has failed may yet have arrived, so one tap must not repeat it.
	f.Del("acorns")
	f.Del("gear")
	return c.Give(ctx, gift, false)
}

func renameAccount(ctx context.Context, c *console.Console, f form) error {
	err := c.RenameAccount(ctx, f.text("name"), f.text("new-name"))
	if err == nil {
		f.backTo("account", url.Values{"name": {f.text("new-name")}})
	}
	return err
}

func deleteAccount(ctx context.Context, c *console.Console, f form) error {
	confirmed := f.text("confirm")
	f.Del("confirm")
	if proto.NameKey(confirmed) != proto.NameKey(f.text("name")) {
		return errors.New("nothing was deleted; to confirm, type the account's name")
	}
	err := c.DeleteAccount(ctx, f.text("name"))
	if err == nil {
		f.backTo("account", nil)
	}
	return err
}
