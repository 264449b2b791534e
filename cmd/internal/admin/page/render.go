package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/gopherwar/gopherwar/cmd/internal/admin"
	"github.com/gopherwar/gopherwar/cmd/internal/admin/console"
)

//go:embed files
var files embed.FS

// The style and the script are inside each page, so that nothing but the login is served without one.
var style, script = inlined("admin.css"), inlined("admin.js")

// inlined has the line ends that a browser hashes, whichever a checkout has.
func inlined(name string) string {
	text, _ := files.ReadFile("files/" + name) // it is embedded
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; style-src " + hashSource(style) + "; script-src " + hashSource(script) +
		"; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"X-Frame-Options":              "DENY",
	"X-Content-Type-Options":       "nosniff",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
	// With no-referrer a form's Origin would be null, and over plain HTTP that header is all that tells our forms from others.
	"Referrer-Policy": "same-origin",
}

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"style":     func() template.CSS { return template.CSS(style) },
	"script":    func() template.JS { return template.JS(script) },
	"views":     func() []view { return views },
	"gearKinds": console.GearKinds,
	"age":       console.Age,
	"when":      func(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") },
	"saidAt":    func(at int64) string { return time.UnixMilli(at).Format(time.TimeOnly) },
	"tame":      tame,
	"language":  language,
}).ParseFS(files, "files/*.html"))

// tame spells out the characters that would reorder the text around them, or break its line. Markup is html/template's job.
func tame(text string) string {
	var tamed strings.Builder
	for _, r := range text {
		if r != '\n' && unicode.In(r, unicode.Bidi_Control, unicode.Cc, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&tamed, `\u%04x`, r)
		} else {
			tamed.WriteRune(r)
		}
	}
	return tamed.String()
}

// language has a browser draw kanji in their Japanese forms, and not in the Chinese ones.
func language(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }) {
		return "ja"
	}
	return "en"
}

// screen is what a template gets.
type screen struct {
	Title, Program string
	// Path is the view's, and Here has its query too. They and Token are empty without a login.
	Path, Here, Token string
	Query             url.Values
	Notice            notice
	// Trouble says why Data is not whole, or is missing.
	Trouble string
	Data    any
	// Row tells apart the forms of a list that has several about one player.
	Row any
}

// In is for the forms of one row.
func (s screen) In(row any) screen {
	s.Row = row
	return s
}

// With is for a template within a list, whose forms need the screen as well as the row.
func (s screen) With(data any) screen {
	s.Data = data
	return s
}

// target is a player in a list.
type target struct {
	Player, Name string
	Account      bool
}

// About is With for the templates that name a player or act on one.
func (s screen) About(player, name string, account bool) screen {
	return s.With(target{player, name, account})
}

func (p *page) render(w http.ResponseWriter, status int, name string, s screen) {
	s.Program = p.Program
	var text bytes.Buffer
	if err := templates.ExecuteTemplate(&text, name+".html", s); err != nil {
		p.log.Error("cannot draw the admin page", "cause", err)
		http.Error(w, "the page cannot be drawn; see the server's log", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = text.WriteTo(w) // the browser may have gone
}

func (p *page) showLogin(w http.ResponseWriter, status int, failure string) {
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Cookie")
	}
	p.render(w, status, "login", screen{Title: "Log in", Notice: notice{Failure: failure}, Data: admin.LoginCodeTime.Minutes()})
}

func (p *page) refuse(w http.ResponseWriter, status int, why string) {
	p.render(w, status, "refusal", screen{Title: "Refused", Notice: notice{Failure: why}})
}
