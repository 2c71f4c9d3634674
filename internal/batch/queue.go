// Package batch shares out long work as River jobs, on SQLite for one machine or PostgreSQL for many.
//
// The queue holds no results. Each task writes one file in a folder that all workers reach, and a task
// is done when its file is there, so a task is safe to run twice and a lost queue loses no work.
package batch

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
)

// formatVersion is that of a queue's tables and of its jobs' arguments.
const formatVersion = 1

// Options says where a queue is and who uses it.
type Options struct {
	// Address is a postgres:// URL, or the path of a SQLite file.
	Address string
	// Version is this program's. A worker takes no task from another version, whose rows could differ.
	Version string
	// Log hears of trouble that the work goes on through. It may be called from any goroutine.
	Log func(message string)
}

// Queue is an open queue. It is safe for concurrent use.
type Queue struct {
	options Options
	db      *sql.DB
	dialect dialect
	driver  riverdriver.Driver[*sql.Tx]
	inserts *river.Client[*sql.Tx]
}

// Open connects to a queue, and makes its tables if it is new. No error holds the password.
func Open(ctx context.Context, options Options) (*Queue, error) {
	if options.Log == nil {
		options.Log = func(string) {}
	}
	q := &Queue{options: options}
	err := q.connect()
	if err == nil {
		if err = q.prepare(ctx); err != nil {
			q.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the queue: %w", err)
	}
	return q, nil
}

// Close ends the connections.
func (q *Queue) Close() { _ = q.db.Close() }

func (q *Queue) prepare(ctx context.Context) error {
	unlock, err := q.dialect.lock(ctx, q) // workers often start together
	if err != nil {
		return err
	}
	defer unlock()
	if err := q.checkVersion(ctx); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(q.driver, &rivermigrate.Config{Schema: q.dialect.schema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	if err := q.exec(ctx, `CREATE TABLE IF NOT EXISTS {schema}quota (service text PRIMARY KEY, free_at bigint NOT NULL)`); err != nil {
		return err
	}
	q.inserts, err = river.NewClient(q.driver, q.config())
	return err
}

func (q *Queue) checkVersion(ctx context.Context) error {
	if err := q.exec(ctx, `CREATE TABLE IF NOT EXISTS {schema}format (version integer NOT NULL)`); err != nil {
		return err
	}
	var version int
	err := q.db.QueryRowContext(ctx, q.sql(`SELECT version FROM {schema}format`)).Scan(&version)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return q.exec(ctx, `INSERT INTO {schema}format VALUES ($1)`, formatVersion)
	case err == nil && version != formatVersion:
		return fmt.Errorf("its format is version %d, and this assay reads only %d: upgrade assay", version, formatVersion)
	}
	return err
}

// config leaves River's own log out: it repeats each failed query, and Run and Work report an outage once.
func (q *Queue) config() *river.Config {
	return &river.Config{Schema: q.dialect.schema, Logger: slog.New(slog.DiscardHandler), MaxAttempts: attempts}
}

// sql fills in what differs between the databases.
func (q *Queue) sql(statement string) string {
	d, prefix := q.dialect, ""
	if d.schema != "" {
		prefix = d.schema + "."
	}
	return strings.NewReplacer("{schema}", prefix, "{now}", d.now, "{lease_start}", fmt.Sprintf(d.secondsAgo, lease.Seconds()),
		"{microseconds}", d.microseconds, "{greatest}", d.greatest).Replace(statement)
}

func (q *Queue) exec(ctx context.Context, statement string, args ...any) error {
	_, err := q.db.ExecContext(ctx, q.sql(statement), args...)
	return err
}
