package send

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gopherwar/gopherwar/proto"
)

// The largest packet fits, even written as "0x00, 0x01, …".
const maxLine = 1 << 20

// parseArguments reads all arguments before any is sent, so that a slip of the hand does nothing.
func parseArguments(arguments []string, room proto.ServerID) (all []proto.Request, err error) {
	for _, line := range rejoin(strings.FieldsFunc(strings.Join(arguments, "\n"), endsLine), room) {
		requests, err := proto.ParseLine(line, room)
		if err != nil {
			return nil, fmt.Errorf("%.80q: %s", line, proto.AsError(err).Message)
		}
		all = append(all, requests...)
	}
	return all, nil
}

func endsLine(r rune) bool { return r == '\n' || r == '\r' }

// rejoin puts together what the shell split for want of quotes: `move x=1 y=2`, or `0001 0010 0000`.
func rejoin(words []string, room proto.ServerID) (lines []string) {
	whole := func(line string) bool {
		_, err := proto.ParseLine(line, room)
		return err == nil
	}
	for _, word := range words {
		key, value, isPair := strings.Cut(word, "=")
		isPair = isPair && !strings.ContainsAny(key, " \t#")
		last := len(lines) - 1
		switch {
		case last >= 0 && isPair && strings.Contains(value, " ") && !strings.ContainsAny(value, `="'`):
			lines[last] += fmt.Sprintf(" %s=%q", key, value) // the shell took the quotes of name="Ann Lee"
		case last >= 0 && (isPair || !whole(word) && !whole(lines[last])):
			lines[last] += " " + word
		default:
			lines = append(lines, word)
		}
	}
	return lines
}

// sendInput sends each line as it comes, since a person may be typing. As at the relay, a bad line does nothing.
func (e *exchange) sendInput(ctx context.Context) error {
	lines := bufio.NewScanner(transform.NewReader(e.Input, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		for line := range strings.SplitSeq(lines.Text(), "\r") {
			requests, err := proto.ParseLine(line, e.Room)
			if err != nil {
				e.badLines.Add(1)
				_, _ = fmt.Fprintf(e.Faults, "line %d: %s\n", number, proto.AsError(err).Message)
			}
			if err := e.send(ctx, requests); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d bytes; put its packets on lines of their own", number, maxLine)
	}
	return lines.Err()
}

func (e *exchange) inputFault() error {
	if bad := e.badLines.Load(); bad > 0 {
		return fmt.Errorf("%d of the input's lines could not be read, and so were not sent", bad)
	}
	return nil
}
