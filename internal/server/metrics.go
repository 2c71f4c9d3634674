package server

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/assay-scan/assay"
)

var bucketSeconds = [...]float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30}

// metrics has only labels that the server chose, so no sender can make it grow.
type metrics struct {
	mutex   sync.Mutex
	routes  map[string]*routeMetrics
	results map[assay.Status]int
}

type routeMetrics struct {
	byStatus map[int]int
	within   [len(bucketSeconds)]int
	count    int
	seconds  float64
}

func (m *metrics) observe(route string, status int, took time.Duration) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.routes[route] == nil {
		m.routes[route] = &routeMetrics{byStatus: map[int]int{}}
	}
	r := m.routes[route]
	r.byStatus[status]++
	r.count++
	r.seconds += took.Seconds()
	for index, bound := range bucketSeconds {
		if took.Seconds() <= bound {
			r.within[index]++
		}
	}
}

func (m *metrics) count(status assay.Status) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.results[status]++
}

func (s *Server) prometheus(*http.Request) (reply, error) {
	var out bytes.Buffer
	family := func(name, kind, help string) {
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	}
	gauge := func(name, help string, value any) {
		family(name, "gauge", help)
		fmt.Fprintln(&out, name, value)
	}
	memory := []runtimemetrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	runtimemetrics.Read(memory)
	gauge("assay_memory_bytes", "Memory that the process holds.", memory[0].Value.Uint64()-memory[1].Value.Uint64())
	gauge("go_goroutines", "Goroutines that exist.", runtime.NumGoroutine())
	gauge("assay_requests_admitted", "Requests that wait or are worked on.", len(s.admitted))
	gauge("assay_workers_busy", "Workers with a job.", len(s.working)+len(s.fetching))

	m := &s.metrics
	m.mutex.Lock()
	defer m.mutex.Unlock()
	family("assay_results_total", "counter", "Results of scans.")
	for _, status := range []assay.Status{assay.OK, assay.Partial, assay.Failed} {
		fmt.Fprintf(&out, "assay_results_total{status=%q} %d\n", status, m.results[status])
	}
	routes := slices.Sorted(maps.Keys(m.routes))
	family("assay_http_requests_total", "counter", "Requests answered.")
	for _, route := range routes {
		for _, status := range slices.Sorted(maps.Keys(m.routes[route].byStatus)) {
			fmt.Fprintf(&out, "assay_http_requests_total{route=%q,code=\"%d\"} %d\n", route, status, m.routes[route].byStatus[status])
		}
	}
	const duration = "assay_http_request_duration_seconds"
	family(duration, "histogram", "Time until the reply is ready.")
	for _, route := range routes {
		r := m.routes[route]
		for index, bound := range bucketSeconds {
			fmt.Fprintf(&out, "%s_bucket{route=%q,le=\"%g\"} %d\n", duration, route, bound, r.within[index])
		}
		fmt.Fprintf(&out, "%s_bucket{route=%q,le=\"+Inf\"} %d\n%[1]s_count{route=%[2]q} %[3]d\n%[1]s_sum{route=%[2]q} %[4]g\n", duration, route, r.count, r.seconds)
	}
	return reply{"text/plain; version=0.0.4; charset=utf-8", out.Bytes()}, nil
}
