package batch

import (
	"context"
	"fmt"
	"time"
)

// outage follows a database through a restart.
type outage struct {
	queue        *Queue
	began, ended time.Time
	silent       bool
}

// bear takes the outcome of a query, and returns an error only when there is no use in trying again.
func (o *outage) bear(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil && !o.began.IsZero():
		o.began, o.ended = time.Time{}, time.Now()
		o.tell("the queue is back")
	case err == nil:
	case o.began.IsZero() && o.queue.dialect.patience > 0:
		o.began = time.Now()
		o.tell("waiting for the queue: " + err.Error())
	case time.Since(o.began) > o.queue.dialect.patience:
		return fmt.Errorf("the queue has failed: %w", err)
	default:
		sleep(ctx, time.Second)
	}
	return nil
}

func (o *outage) tell(message string) {
	if !o.silent {
		o.queue.options.Log(message)
	}
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
