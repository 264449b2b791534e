// Package browsertest plays the page in a real Chromium against real server processes. It holds only tests.
//
// They are skipped when no Chromium is on PATH, unless CI is set.
package browsertest
