//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/assay-scan/assay/bench/fatal"
)

type server struct {
	*exec.Cmd
	url    string
	client *http.Client
}

func (b *bench) startServer(flags ...string) server {
	s := server{
		Cmd:    exec.Command(b.assay, append([]string{"serve", "--listen", "127.0.0.1:0", "--no-cache"}, flags...)...),
		client: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 256, WriteBufferSize: 128 << 10}},
	}
	messages := bufio.NewScanner(fatal.Must(s.StderrPipe()))
	fatal.Check(s.Start())
	for messages.Scan() {
		if url, found := strings.CutPrefix(messages.Text(), "assay: serving at "); found {
			s.url = strings.TrimSuffix(url, "/")
			return s
		}
		log.Print(messages.Text())
	}
	log.Fatal("the server did not start")
	return s
}

func (s server) stop() {
	s.client.CloseIdleConnections()
	fatal.Check(s.Process.Signal(os.Interrupt))
	fatal.Check(s.Wait())
}

// memory returns the bytes that the server's metrics say it holds, or -1.
func (s server) memory() (held float64) {
	response, err := s.client.Get(s.url + "/metrics")
	if err != nil {
		return -1
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	_, value, _ := strings.Cut(string(text), "\nassay_memory_bytes ")
	if _, err := fmt.Sscan(value, &held); err != nil {
		return -1
	}
	return held
}

type outcome struct {
	latencies       []time.Duration // of the requests that succeeded, sorted
	refused, failed int
}

func (o outcome) percentile(p int) (milliseconds float64) {
	return o.latencies[len(o.latencies)*p/100].Seconds() * 1000
}

// impatience is how soon a refused client tries again: far sooner than it is told to.
const impatience = 100 * time.Millisecond

// load has each client post the next body as soon as it has its last answer, while more allows.
func (s server) load(path string, bodies [][]byte, clients int, more func(sent int) bool) (result outcome) {
	var next atomic.Int64
	var mutex sync.Mutex
	var running sync.WaitGroup
	for range clients {
		running.Go(func() {
			for sent := int(next.Add(1)) - 1; more(sent); sent = int(next.Add(1)) - 1 {
				start := time.Now()
				status := s.post(path, "text/plain", bodies[sent%len(bodies)])
				took := time.Since(start)
				mutex.Lock()
				switch status {
				case http.StatusOK:
					result.latencies = append(result.latencies, took)
				case http.StatusTooManyRequests:
					result.refused++
				default:
					result.failed++
				}
				mutex.Unlock()
				if status != http.StatusOK {
					time.Sleep(impatience)
				}
			}
		})
	}
	running.Wait()
	slices.Sort(result.latencies)
	return result
}

// post returns the status, or 0 if no whole reply came.
func (s server) post(path, contentType string, body []byte) int {
	response, err := s.client.Post(s.url+path, contentType, bytes.NewReader(body))
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return 0
	}
	return response.StatusCode
}
