package console

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gopherwar/gopherwar/cmd/internal/admin"
)

// profileSlack is the time to write and send a profile.
const profileSlack = 10 * time.Second

// Profile writes the profile of a process, given by its name, its PID or HOST/PID, to a file.
func (c *Console) Profile(ctx context.Context, process string, request admin.ProfileRequest, file string) error {
	var matches []admin.Process
	var choices []string
	for _, p := range admin.Profile.Takers(c.survey) {
		pid := strconv.Itoa(p.PID)
		if process == p.Name || process == pid || process == p.Host+"/"+pid {
			matches, choices = append(matches, p), append(choices, p.Host+"/"+pid)
		}
	}
	if len(matches) == 0 {
		return fmt.Errorf("no process that answers has the name or PID %q; `gopherwar status` lists them", process)
	} else if len(matches) > 1 {
		return fmt.Errorf("%q fits %d processes; name one of %s", process, len(matches), strings.Join(choices, ", "))
	}
	if file == "" {
		file = matches[0].Name + "-" + request.Kind + ".pprof"
	}
	if request.Kind == admin.CPU {
		c.say("Profiling %v for %v.", matches[0], request.Time)
	} else {
		request.Time = 0
	}
	answers := admin.Profile.AskWithin(ctx, c.client, matches, request, request.Time+profileSlack)
	if err := answers.Err(); err != nil {
		return err
	}
	if err := os.WriteFile(file, answers[0].Value, 0o600); err != nil {
		return err
	}
	c.say("Wrote %s. Read it with: go tool pprof -top %[1]s", file)
	return nil
}
