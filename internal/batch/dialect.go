package batch

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // registers the driver
)

// dialect is what differs between the databases. All times are the database's, as machines' clocks differ.
type dialect struct {
	schema                                  string
	now, secondsAgo, microseconds, greatest string
	// patience is how long a database that fails is waited for.
	patience time.Duration
	// lock keeps other processes from setting up the queue meanwhile.
	lock func(context.Context, *Queue) (unlock func(), err error)
}

func (q *Queue) connect() error {
	scheme, path, isURL := strings.Cut(q.options.Address, "://")
	switch scheme = strings.ToLower(scheme); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return q.connectPostgres(scheme + "://" + path)
	case isURL && scheme == "sqlite":
		return q.connectSQLite(path)
	case isURL || scheme == "" || strings.ContainsAny(scheme, "@="): // a mistyped URL must not become a file named after a password
		return errors.New("give a postgres:// URL, or the path of a SQLite file")
	}
	return q.connectSQLite(q.options.Address)
}

func (q *Queue) connectPostgres(address string) error {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return errors.New("its URL is not a valid one, such as postgres://user:password@host:5432/database") // err may quote it
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	q.db = stdlib.OpenDB(*config)
	q.db.SetMaxOpenConns(4)
	q.db.SetMaxIdleConns(4)
	q.driver = riverdatabasesql.New(q.db)
	q.dialect = dialect{
		schema: "assay", // apart from any other program's jobs, which River's upkeep would discard as unknown
		now:    "now()", secondsAgo: "now() - interval '%g seconds'", greatest: "greatest",
		microseconds: "(extract(epoch FROM statement_timestamp()) * 1e6)::bigint",
		patience:     10 * time.Minute, lock: lockPostgres,
	}
	return nil
}

func lockPostgres(ctx context.Context, q *Queue) (unlock func(), err error) {
	const key = 0x6173736179 // "assay"
	holder, err := q.db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = holder.Rollback() }
	var exists bool
	if _, err = holder.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, key); err == nil {
		err = q.db.QueryRowContext(ctx, `SELECT to_regnamespace('assay') IS NOT NULL`).Scan(&exists)
	}
	if err == nil && !exists { // IF NOT EXISTS needs the right to create, even where an administrator has done it
		err = q.exec(ctx, `CREATE SCHEMA assay`)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func (q *Queue) connectSQLite(path string) (err error) {
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	pragmas := url.Values{"_pragma": {"busy_timeout(30000)", "journal_mode(WAL)", "synchronous(NORMAL)"}, "_txlock": {"immediate"}}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: pragmas.Encode()}
	if q.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	q.db.SetMaxOpenConns(1) // as River asks
	q.driver = riversqlite.New(q.db)
	q.dialect = dialect{
		now: "datetime('now', 'subsec')", secondsAgo: "datetime('now', 'subsec', '-%g seconds')", greatest: "max",
		microseconds: "CAST(unixepoch('subsec') * 1e6 AS integer)",
		lock: func(context.Context, *Queue) (func(), error) {
			lock := flock.New(path + "-lock")
			return func() { _ = lock.Unlock() }, lock.Lock()
		},
	}
	return nil
}
