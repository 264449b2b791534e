package web_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherwar/gopherwar/web"
)

const (
	png  = "\x89PNG\r\n\x1a\n"
	jpeg = "\xff\xd8\xff\xe0"
	webp = "RIFF\x00\x00\x00\x00WEBPVP8 "
	svg  = `<?xml version="1.0" encoding="Shift_JIS"?><!-- mine --><svg xmlns="http://www.w3.org/2000/svg"/>`
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func serve(t *testing.T, imagesDir string) func(method, path, etag string) *httptest.ResponseRecorder {
	t.Helper()
	handler, err := web.Handler(imagesDir)
	if err != nil {
		t.Fatal(err)
	}
	return func(method, path, etag string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
		request.Header.Set("If-None-Match", etag)
		handler.ServeHTTP(response, request)
		return response
	}
}

func TestEveryFileHasATypeAndAPolicy(t *testing.T) {
	ask := serve(t, "")
	err := fs.WalkDir(os.DirFS("static"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		got := ask(http.MethodGet, "/"+name, "")
		policy := got.Header().Get("Content-Security-Policy")
		if got.Code != http.StatusOK || got.Header().Get("Content-Type") == "" || !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%s: status %d, headers %v", name, got.Code, got.Header())
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestStatuses(t *testing.T) {
	ask := serve(t, "")
	page := ask(http.MethodGet, "/?name=100%", "")
	if policy := page.Header().Get("Content-Security-Policy"); page.Code != http.StatusOK || strings.Contains(policy, "unsafe") {
		t.Errorf("the page has status %d and policy %q", page.Code, policy)
	}
	for _, c := range []struct {
		method, path, etag string
		want               int
	}{
		{http.MethodGet, "/", page.Header().Get("ETag"), http.StatusNotModified},
		{http.MethodPost, "/", "", http.StatusMethodNotAllowed},
		{http.MethodGet, "/js/", "", http.StatusNotFound},
		{http.MethodGet, "/../package.json", "", http.StatusNotFound},
	} {
		if got := ask(c.method, c.path, c.etag).Code; got != c.want {
			t.Errorf("%s %s: status %d, want %d", c.method, c.path, got, c.want)
		}
	}
}

func TestThemeServesOnlyItsPictures(t *testing.T) {
	ask := serve(t, folder(t, map[string]string{
		"Target.PNG": png, "bomb.png": jpeg, "missile.webp": webp, "gameover.svg": svg, "private.png": png,
	}))
	want := `{"bomb":"theme/bomb","gameover":"theme/gameover","missile":"theme/missile","target":"theme/target"}`
	if got := ask(http.MethodGet, "/theme.json", "").Body.String(); got != want {
		t.Errorf("theme.json is %s, want %s", got, want)
	}
	for name, want := range map[string]string{"target": "image/png", "bomb": "image/jpeg", "missile": "image/webp", "gameover": "image/svg+xml"} {
		header := ask(http.MethodGet, "/theme/"+name, "").Header()
		if header.Get("Content-Type") != want || !strings.Contains(header.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%s has the headers %v, want a sandboxed %s", name, header, want)
		}
	}
	if got := ask(http.MethodGet, "/theme/private.png", "").Code; got != http.StatusNotFound {
		t.Errorf("another file of the folder has status %d", got)
	}
}

func TestBadThemeSaysWhy(t *testing.T) {
	for want, dir := range map[string]string{
		"name a folder":                  filepath.Join(t.TempDir(), "missing"),
		"no picture to use":              folder(t, map[string]string{"gopher.png": png, "target.gif": "GIF89a"}),
		"both bomb.png and bomb.svg":     folder(t, map[string]string{"bomb.png": png, "bomb.svg": svg}),
		"target.png: it is not a PNG":    folder(t, map[string]string{"target.png": ""}),
		"target.svg: it is not a PNG":    folder(t, map[string]string{"target.svg": "<svg/>"}),
		"bomb.png: it is larger than 16": folder(t, map[string]string{"bomb.png": png + strings.Repeat("x", 16<<20)}),
	} {
		if _, err := web.Handler(dir); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--images") {
			t.Errorf("got %v, want an error that names --images and says %q", err, want)
		}
	}
}
