package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/server"
)

const serveHelp = `Serve a page for scanning contracts, and a JSON API that /openapi.json describes.

It listens on loopback unless told otherwise. Anywhere else it needs a token of at
least 16 characters in ASSAY_TOKEN, which callers send as "Authorization: Bearer".
Addresses are read as by "assay scan", with the same variables.`

const shortestToken = 16

type serveCommand struct {
	scannerFlags
	server          server.Options
	listen, encoder string
	maxBodyMiB      int64
}

func newServeCommand() *cobra.Command {
	s := &serveCommand{}
	cmd := &cobra.Command{Use: "serve", Short: "Serve a web page and an HTTP API", Long: serveHelp, Args: cobra.NoArgs, RunE: s.run}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8547", "listen at this `host:port`")
	flags.StringSliceVar(&s.server.Hosts, "allow-host", nil, "also answer to these `names`, as behind a proxy")
	s.addModelFlags(cmd)
	flags.StringVar(&s.encoder, "encoder", "", "embed and tokenize with this folder or `name` on the hub (default the model's)")
	flags.Int64Var(&s.maxBodyMiB, "max-body", 8, "refuse a request of more than this many `MiB`")
	flags.DurationVar(&s.server.Timeout, "max-time", 30*time.Second, "give up on a request's work after this `time`")
	flags.IntVarP(&s.server.Workers, "jobs", "j", 0, "work on at most `n` requests at once (default one for each core)")
	flags.IntVar(&s.server.Queue, "queue", 32, "let at most `n` more wait")
	s.addChainFlags(cmd)
	return cmd
}

func (s *serveCommand) run(cmd *cobra.Command, _ []string) error {
	if s.maxBodyMiB < 1 || s.maxBodyMiB > assay.MaxSize>>20 {
		return fmt.Errorf("--max-body must be from 1 to %d", assay.MaxSize>>20)
	}
	if s.server.Timeout <= 0 || s.server.Workers < 0 || s.server.Queue < 0 {
		return errors.New("--max-time must be above 0, and --jobs and --queue cannot be negative")
	}
	if s.server.Workers == 0 {
		s.server.Workers = runtime.GOMAXPROCS(0)
	}
	s.server.Version, s.server.MaxBody, s.server.Token = version(), s.maxBodyMiB<<20, strings.TrimSpace(os.Getenv("ASSAY_TOKEN"))
	address, err := s.address()
	if err != nil {
		return err
	}
	if err := s.load(cmd); err != nil {
		return err
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	complain(cmd.ErrOrStderr(), fmt.Sprintf("serving at http://%s/", listener.Addr()))
	return server.New(s.server).Serve(ctx, listener)
}

func (s *serveCommand) address() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", s.listen)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--listen takes host:port: %w", err)
	case s.server.Token == "" && !address.IP.IsLoopback():
		return nil, fmt.Errorf("other machines can reach %s, so it needs a token: set ASSAY_TOKEN", s.listen)
	case s.server.Token != "" && len(s.server.Token) < shortestToken:
		return nil, fmt.Errorf("ASSAY_TOKEN must have at least %d characters", shortestToken)
	}
	return address, nil
}

func (s *serveCommand) load(cmd *cobra.Command) (err error) {
	s.readEnvironment()
	if s.server.DefaultChain = cmp.Or(s.options.Chain.Chain, assay.Chains()[0]); s.options.Chain.Chain == "" && len(s.options.Chain.RPC) > 0 {
		s.server.DefaultChain = "that of the server's node"
	}
	s.options.With = assay.Dependencies | assay.Tests | assay.Scripts // the sender may not have chosen the paths
	s.options.Workers = 1                                             // the other cores have requests of their own
	s.options.CacheDir = ""                                           // senders could fill the disk
	if s.server.Scanner, err = s.newScanner(cmd, false); err != nil || s.options.NoModel && s.encoder == "" {
		return err
	}
	s.encoder = cmp.Or(s.encoder, s.options.Model)
	downloads := downloadBars{screen: cmd.ErrOrStderr()}
	defer downloads.stop()
	if s.server.Embedder, err = assay.NewEmbedder(cmd.Context(), assay.EmbedOptions{Model: s.encoder, Downloading: downloads.show}); err != nil {
		return err
	}
	s.server.Tokenizer, err = assay.NewTokenizer(cmd.Context(), s.encoder)
	return err
}
