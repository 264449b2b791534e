package page

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/gopherwar/gopherwar/cmd/internal/admin/bans"
	"github.com/gopherwar/gopherwar/cmd/internal/admin/console"
)

// hostile would leave an attribute, make an element, end a <bdi>'s isolation, and turn the rest of its line round.
const hostile, hostileAsShown = `"'><x-made a=b>&amp;もぐら` + "\u2069\u202e", `"'><x-made a=b>&amp;もぐら\u2069\u202e`

// fill puts the hostile text in every string of a value, also in those that no player can write today, and sets each bool to flag.
func fill(v reflect.Value, flag bool) {
	switch kind := v.Kind(); {
	case !v.CanSet():
	case kind == reflect.String:
		v.SetString(hostile)
	case kind == reflect.Bool:
		v.SetBool(flag)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), flag)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), flag)
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, flag)
		}
	}
}

func TestPlayersTextStaysTextInEveryView(t *testing.T) {
	// What each view is given, and how many texts in it come from players, or from an operator.
	shapes := map[string]struct {
		data  any
		texts int
	}{
		"status":  {console.Overview{}, 0},
		"reports": {listing[reportCard]{}, 6},
		"chat":    {listing[console.Line]{}, 2},
		"players": {listing[console.Player]{}, 1},
		"rooms":   {listing[console.HostedRow]{}, 2},
		"mutes":   {listing[console.Mute]{}, 3},
		"bans":    {listing[bans.Ban]{}, 2},
		"account": {console.Account{}, 2},
	}
	for _, v := range views {
		for _, flag := range []bool{false, true} {
			data := reflect.New(reflect.TypeOf(shapes[v.name].data)).Elem()
			fill(data, flag)
			w := httptest.NewRecorder()
			newGuarded().render(w, http.StatusOK, v.name, screen{
				Token: "t", Here: hostile, Query: url.Values{"q": {hostile}, "name": {hostile}}, Notice: notice{hostile, hostile, hostile, hostile, hostile}, Trouble: hostile, Data: data.Interface(),
			})
			document, err := html.Parse(w.Body)
			if err != nil || w.Code != http.StatusOK {
				t.Fatalf("%s gave %d, %v", v.name, w.Code, err)
			}
			isolated, notices := 0, 0
			for node := range document.Descendants() {
				switch {
				case node.Type == html.ElementNode && strings.HasPrefix(node.Data, "x-"):
					t.Errorf("in %s, text has become an element", v.name)
				case node.Type != html.TextNode || node.Data != hostileAsShown:
				case node.Parent.Data == "bdi" && node.Parent.Attr[0] == html.Attribute{Key: "lang", Val: "ja"}:
					isolated++
				default:
					notices++
				}
			}
			if isolated != shapes[v.name].texts || notices != 4 {
				t.Errorf("%s shows %d isolated texts and %d notices", v.name, isolated, notices)
			}
		}
	}
}
