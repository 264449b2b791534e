// Package browsertest plays the page in a real Chromium against real server processes. It holds only tests.
//
// Tests that hold a button or a key do not run in parallel, since a new window may take the focus.
// All are skipped when no Chromium is on PATH, unless CI is set.
package browsertest
