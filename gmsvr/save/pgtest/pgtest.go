// Package pgtest gives a test a PostgreSQL database of its own, on the server that GOPHERWAR_TEST_POSTGRES names.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

const variable = "GOPHERWAR_TEST_POSTGRES"

// URL makes an empty database that lasts until the test ends. Without a server the test is skipped, or fails if CI is true.
func URL(t testing.TB) string {
	t.Helper()
	server := os.Getenv(variable)
	u, err := url.Parse(server)
	switch {
	case server == "" && os.Getenv("CI") != "true":
		t.Skipf("%s names no PostgreSQL server", variable)
	case server == "" || err != nil:
		t.Fatalf("%s must be the URL of a PostgreSQL server whose user may create databases", variable)
	}
	u.Path = "gopherwar_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+u.Path)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+u.Path+" WITH (FORCE)") })
	return u.String()
}

// Exec runs a statement in the database at url.
func Exec(t testing.TB, url, statement string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // cleanups call it too
	conn, err := pgx.Connect(ctx, url)
	if err == nil {
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, statement)
	}
	if err != nil {
		t.Fatal(err)
	}
}
