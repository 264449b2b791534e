package page

import "strings"

// notice is what came of an act, in the command's words.
type notice struct {
	Done, Failure string
	// Link follows Done, set apart so that a finger can select it whole.
	Link string
	// Act is the path of one that has failed, and Sent its form as a query, from which the page's script fills it in again.
	// An act deletes from its form what must not come back.
	Act, Sent string
}

// newNotice takes what the console has said, which has a link on a last line of its own.
func newNotice(said string, err error) notice {
	n := notice{Done: strings.TrimSpace(said)}
	if i := strings.LastIndex(n.Done, "\nhttp"); i >= 0 && !strings.ContainsAny(n.Done[i+1:], " \n") {
		n.Done, n.Link = n.Done[:i], n.Done[i+1:]
	}
	if err != nil {
		n.Failure = err.Error()
	}
	return n
}
