package label

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// compilers are the solc programs on this machine. None is ever downloaded.
type compilers struct {
	releases map[syntax.Version]string
	// fallback is used for any contract that no release suits. It may be empty.
	fallback string
}

// findCompilers takes one program, a folder of releases, or "" for those of solc-select and svm and the solc on the PATH.
func findCompilers(given string) (*compilers, error) {
	c := &compilers{releases: map[syntax.Version]string{}}
	if given == "" {
		if home, err := os.UserHomeDir(); err == nil {
			for _, folder := range []string{".solc-select/artifacts", ".svm", ".local/share/svm", "Library/Application Support/svm"} {
				c.addFolder(filepath.Join(home, folder))
			}
		}
		c.fallback, _ = findProgram("solc")
		return c, nil
	}
	if info, err := os.Stat(given); err != nil || !info.IsDir() {
		if c.fallback, err = findProgram(given); err != nil {
			return nil, fmt.Errorf("the compiler: %w", err)
		}
	} else if c.addFolder(given); len(c.releases) == 0 {
		return nil, fmt.Errorf("%s has no compiler with a name such as solc-0.8.20", given)
	}
	return c, nil
}

// findProgram returns an absolute path, for tools run in another folder.
func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func (c *compilers) addFolder(folder string) {
	for _, pattern := range []string{"solc*", "*/solc*"} {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // fails only for a bad pattern
		for _, name := range names {
			release, named := releaseIn(filepath.Base(name))
			if path, err := findProgram(filepath.Join(folder, name)); named && err == nil {
				c.releases[release] = path
			}
		}
	}
}

// releaseIn reads the release in a text such as v0.8.17+commit.8df45f5f or solc-0.4.26.
func releaseIn(text string) (release syntax.Version, found bool) {
	_, numbers, _ := strings.Cut(text, "0.")
	var minor, patch int
	_, err := fmt.Sscanf(numbers, "%d.%d", &minor, &patch)
	return syntax.V(minor, patch), err == nil
}

// choose returns the release that built a contract, or else the last of the oldest series that its sources allow.
func (c *compilers) choose(built string, p *program) (string, error) {
	if release, known := releaseIn(built); known && c.releases[release] != "" {
		return c.releases[release], nil
	}
	chosen, series := c.fallback, -1
	for _, release := range slices.Sorted(maps.Keys(c.releases)) {
		if p.oldest <= release && release <= p.newest && (series < 0 || int(release/syntax.V(1, 0)) == series) {
			chosen, series = c.releases[release], int(release/syntax.V(1, 0))
		}
	}
	if chosen == "" {
		return "", fmt.Errorf("no installed solc suits the contract, which needs %s", p.oldest)
	}
	return chosen, nil
}
