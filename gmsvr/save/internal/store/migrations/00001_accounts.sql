-- Every migration is written so that both SQLite and PostgreSQL take it. Times are Unix milliseconds.

-- +goose Up
CREATE TABLE accounts (
    player      TEXT NOT NULL PRIMARY KEY,
    name        TEXT NOT NULL,
    name_key    TEXT NOT NULL UNIQUE,
    password    TEXT NOT NULL, -- an Argon2id hash, with its salt and costs
    login       BIGINT NOT NULL,
    kills       BIGINT NOT NULL DEFAULT 0,
    deaths      BIGINT NOT NULL DEFAULT 0,
    best_streak BIGINT NOT NULL DEFAULT 0,
    shots       BIGINT NOT NULL DEFAULT 0,
    hits        BIGINT NOT NULL DEFAULT 0,
    seconds     BIGINT NOT NULL DEFAULT 0,
    last_room   BIGINT NOT NULL DEFAULT 0,
    bag         BYTEA,
    bag_lease   TEXT NOT NULL DEFAULT '',
    bag_version BIGINT NOT NULL DEFAULT 0,
    first_asked BIGINT NOT NULL DEFAULT 0,
    last_asked  BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX accounts_by_rank ON accounts (kills DESC, deaths, name_key);

CREATE TABLE tokens (
    hash    BYTEA NOT NULL PRIMARY KEY,
    player  TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires BIGINT NOT NULL
);
CREATE INDEX tokens_by_player ON tokens (player);

-- What each stint has already added to its account.
CREATE TABLE stints (
    player  TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    id      TEXT NOT NULL,
    changed BIGINT NOT NULL,
    kills   BIGINT NOT NULL,
    deaths  BIGINT NOT NULL,
    shots   BIGINT NOT NULL,
    hits    BIGINT NOT NULL,
    seconds BIGINT NOT NULL,
    PRIMARY KEY (player, id)
);

CREATE TABLE ended_leases (
    player TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    id     TEXT NOT NULL,
    ended  BIGINT NOT NULL,
    PRIMARY KEY (player, id)
);
