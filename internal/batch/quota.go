package batch

import (
	"context"
	"time"
)

// Pace waits for a turn to call a service, so that all the queue's workers together leave interval between their calls.
func (q *Queue) Pace(ctx context.Context, service string, interval time.Duration) error {
	statement := q.sql(`
		INSERT INTO {schema}quota VALUES ($1, {microseconds} + $2)
		ON CONFLICT (service) DO UPDATE SET free_at = {greatest}(quota.free_at, {microseconds}) + $2
		RETURNING free_at - $2 - {microseconds}`)
	trouble := outage{queue: q, silent: true}
	for {
		var wait int64
		err := q.db.QueryRowContext(ctx, statement, service, interval.Microseconds()).Scan(&wait)
		if err == nil {
			sleep(ctx, time.Duration(wait)*time.Microsecond)
			return ctx.Err()
		}
		if err := trouble.bear(ctx, err); err != nil {
			return err
		}
	}
}
