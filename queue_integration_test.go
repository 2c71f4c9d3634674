//go:build integration && unix

package assay

import (
	"bytes"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/assay-scan/assay/internal/chain/chaintest"
)

// postgres is a server of the test's own.
type postgres struct {
	t        *testing.T
	dir, url string
	owner    *syscall.Credential
}

func startPostgres(t *testing.T) *postgres {
	t.Helper()
	p := &postgres{t: t, dir: must[string](t)(os.MkdirTemp("", "assay-postgres"))} //nolint:usetesting // another user must reach it
	t.Cleanup(func() { _ = os.RemoveAll(p.dir) })
	if os.Getuid() == 0 { // as whom it refuses to run
		nobody := must[*user.User](t)(user.Lookup("nobody"))
		uid, gid := must[int](t)(strconv.Atoi(nobody.Uid)), must[int](t)(strconv.Atoi(nobody.Gid))
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		if err := os.Chown(p.dir, uid, gid); err != nil {
			t.Fatal(err)
		}
	}
	free := must[net.Listener](t)(net.Listen("tcp", "127.0.0.1:0"))
	port := free.Addr().(*net.TCPAddr).Port
	_ = free.Close()
	p.url = fmt.Sprintf("postgres://assay:hunter2hunter2@127.0.0.1:%d/postgres?sslmode=disable", port)
	p.run("initdb", "--pgdata", "data", "--username", "assay", "--auth", "trust", "--no-sync")
	p.control("start", "-o", fmt.Sprintf("-h 127.0.0.1 -p %d -k '' -F", port))
	t.Cleanup(func() { p.control("stop", "--mode", "immediate") })
	return p
}

func (p *postgres) run(program string, args ...string) string {
	p.t.Helper()
	cmd := exec.Command(filepath.Join(toolOf(p.t, "ASSAY_POSTGRES", "dataset.sh"), program), args...)
	cmd.Dir, cmd.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	return succeed(p.t, cmd)
}

func (p *postgres) control(args ...string) {
	p.t.Helper()
	p.run("pg_ctl", append([]string{"--pgdata", "data", "--log", "log", "--wait"}, args...)...)
}

// published returns a data set's files, less its work folder.
func published(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, ".work/") {
			files[name] = string(must[[]byte](t)(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestWorkersOutliveAKillAndARestartOfTheDatabase(t *testing.T) {
	const contracts, rate = 70, 25
	server, list := chaintest.New(t), filepath.Join(t.TempDir(), "addresses.csv")
	addresses := []string{"address"}
	for number := 1; number <= contracts; number++ {
		address := fmt.Sprintf("0x%040x", number)
		if addresses = append(addresses, address); number%10 != 0 { // every tenth is a wallet
			source := "contract C { uint n; function f() external { " + strings.Repeat("n = 1; ", number%7) + strings.Repeat("selfdestruct(payable(msg.sender));", number%2) + " } }"
			server.Deploy(address, "C", source, strings.Repeat("5b", number)+"00", number)
		}
	}
	if err := os.WriteFile(list, []byte(strings.Join(addresses, "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	assay, database := commandOn(t, server.Options()), startPostgres(t)
	alone, shared := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "data")
	succeed(t, assay("dataset", "build", list, "--output", alone, "--rate", "1000"))
	calls := server.Requests(chaintest.Etherscan)

	// The first worker's explorer never answers, so that it surely holds a task when it is killed.
	holding := make(chan struct{})
	hold := sync.OnceFunc(func() { close(holding) })
	stuck := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		hold()
		<-r.Context().Done()
	}))
	t.Cleanup(stuck.Close)
	var logs [4]bytes.Buffer
	var processes []*exec.Cmd
	worker := []string{"worker", "--queue", database.url, "--jobs", "1", "--rate", fmt.Sprint(rate)}
	began := time.Now()
	for index, args := range [][]string{
		append([]string{"--etherscan-url", stuck.URL}, worker...), worker, worker,
		{"dataset", "build", list, "--output", shared, "--queue", database.url, "--workers-only"},
	} {
		cmd := assay(args...)
		cmd.Stderr, processes = &logs[index], append(processes, cmd)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
	}
	waitForCalls := func(count int) {
		for server.Requests(chaintest.Etherscan) < calls+count {
			if time.Sleep(10 * time.Millisecond); time.Since(began) > 2*time.Minute {
				t.Fatal("the workers do not advance")
			}
		}
	}
	waitForCalls(calls * 2 / 3)
	if least := time.Second * time.Duration(calls*2/3-1) / rate; time.Since(began) < least {
		t.Errorf("the workers made in %v the calls that their quota allows in %v", time.Since(began), least)
	}
	select {
	case <-holding:
	default:
		t.Fatal("the first worker took no task")
	}
	_, _ = processes[0].Process.Kill(), processes[0].Wait()
	if dump := database.run("pg_dump", database.url); !strings.Contains(dump, "collected/") || strings.Contains(dump, chaintest.Key) {
		t.Error("the queue has no tasks, or has the key")
	}
	database.control("restart", "--mode", "immediate")
	if err := processes[3].Wait(); err != nil {
		t.Fatalf("%v: %s", err, &logs[3])
	}
	for _, want := range []string{"waiting for the queue", "a worker has gone silent"} {
		if !strings.Contains(logs[3].String(), want) {
			t.Errorf("the build never said %q: %s", want, &logs[3])
		}
	}
	got, want := published(t, shared), published(t, alone)
	if rows := strings.Count(want["labels.csv"], "\n") - 1; rows != contracts*9/10 || len(got) != len(want) {
		t.Errorf("%d rows, and %d files against %d", rows, len(got), len(want))
	}
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s differs from what one undisturbed process wrote", name)
		}
	}

	scan := func(args ...string) string {
		report, _ := assay(append([]string{"scan", list, "examples", "--format", "jsonl", "--rate", "1000"}, args...)...).Output() // which fails for its findings
		return string(report)
	}
	if plain, queued := scan(), scan("--queue", database.url, "--queue-dir", t.TempDir(), "--workers-only"); plain != queued || strings.Count(plain, "\n") <= contracts {
		t.Errorf("a plain scan gave\n%s\nand the workers'\n%s", plain, queued)
	}
	for index := 1; index <= 2; index++ {
		_ = processes[index].Process.Signal(syscall.SIGTERM)
		if err := processes[index].Wait(); err != nil || !strings.Contains(logs[index].String(), "label-") {
			t.Errorf("worker %d ended with %v, or did nothing after the restart: %s", index, err, &logs[index])
		}
	}
	if said := fmt.Sprint(&logs[1], &logs[2], &logs[3]); strings.Contains(said, "hunter2") || strings.Contains(said, chaintest.Key) {
		t.Errorf("a secret was logged: %s", said)
	}
}
