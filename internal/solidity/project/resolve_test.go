package project

import (
	"testing"

	"github.com/assay-scan/assay/internal/testfiles"
)

func TestResolve(t *testing.T) {
	type files = map[string]string
	for _, test := range []struct {
		name                     string
		files                    files
		importer, imported, want string
	}{
		{"relative", files{"p/a/B.sol": ""}, "p/src/A.sol", "../a/./B.sol", "p/a/B.sol"},
		{"Windows separators", files{"p/a/B.sol": ""}, "p/A.sol", `.\a\B.sol`, "p/a/B.sol"},
		{"bare name beside the file", files{"p/B.sol": ""}, "p/A.sol", "B.sol", "p/B.sol"},
		{"bare name is not sought above", files{"B.sol": ""}, "p/A.sol", "B.sol", ""},
		{"base path with no build tool", files{"p/@x/B.sol": ""}, "p/contracts/A.sol", "@x/B.sol", "p/@x/B.sol"},
		{"nothing above a project", files{"p/truffle.js": "", "x/B.sol": ""}, "p/contracts/A.sol", "x/B.sol", ""},
		{"from the root", files{"p/foundry.toml": "", "p/src/B.sol": ""}, "p/src/a/b/A.sol", "src/B.sol", "p/src/B.sol"},
		{"only Solidity", files{"p/.env": "KEY=1"}, "p/A.sol", "./.env", ""},
		{"only Solidity, through a remapping", files{"p/remappings.txt": "k.sol=.env", "p/.env": ""}, "p/A.sol", "k.sol", ""},
		{"not a folder", files{"p/B.sol/B.json": ""}, "p/A.sol", "./B.sol", ""},
		{
			"node_modules of a workspace", files{"pkg/a/hardhat.config.ts": "", "node_modules/@x/y/B.sol": ""},
			"pkg/a/contracts/A.sol", "@x/y/B.sol", "node_modules/@x/y/B.sol",
		},
		{
			"pnpm's links", files{"node_modules/x": "-> .pnpm/x@1/node_modules/x", "node_modules/.pnpm/x@1/node_modules/x/B.sol": ""},
			"contracts/A.sol", "x/B.sol", "node_modules/.pnpm/x@1/node_modules/x/B.sol",
		},
		{"a loop of links", files{"p/x": "-> y", "p/y": "-> x"}, "p/A.sol", "./x/B.sol", ""},
		{
			"remappings.txt as Windows saves it", files{"p/remappings.txt": "\uFEFF# ours\r\n\r\n @x/ = deps\\x \r\n", "p/deps/x/B.sol": ""},
			"p/src/deep/A.sol", "@x/B.sol", "p/deps/x/B.sol",
		},
		{
			"foundry.toml", files{"p/foundry.toml": "[profile.default]\nremappings = ['@x/=v/']\n[fmt]\nline_length = 9", "p/v/B.sol": ""},
			"p/src/A.sol", "@x/B.sol", "p/v/B.sol",
		},
		{
			"the longest prefix", files{"remappings.txt": "@x/y/=two/\n@x/=one/", "one/y/B.sol": "", "two/B.sol": ""},
			"src/A.sol", "@x/y/B.sol", "two/B.sol",
		},
		{
			"a context beats a longer prefix", files{"remappings.txt": "src/old:@x/=one/\n@x/y/=two/", "one/y/B.sol": "", "two/B.sol": ""},
			"src/old/A.sol", "@x/y/B.sol", "one/y/B.sol",
		},
		{
			"another's context", files{"remappings.txt": "src/old:@x/=one/\n@x/=two/", "one/B.sol": "", "two/B.sol": ""},
			"src/A.sol", "@x/B.sol", "two/B.sol",
		},
		{"a library by its name", files{"foundry.toml": "", "lib/x/src/B.sol": ""}, "src/A.sol", "x/B.sol", "lib/x/src/B.sol"},
		{"a library's library", files{"foundry.toml": "", "lib/x/lib/y/src/B.sol": ""}, "src/A.sol", "y/B.sol", "lib/x/lib/y/src/B.sol"},
		{
			"libs elsewhere", files{"foundry.toml": "[profile.default]\nlibs = ['deps']", "deps/x/contracts/B.sol": ""},
			"src/A.sol", "x/B.sol", "deps/x/contracts/B.sol",
		},
		{
			"a library's own remappings", files{"foundry.toml": "", "lib/x/remappings.txt": "@x/=code/", "lib/x/code/B.sol": ""},
			"src/A.sol", "@x/B.sol", "lib/x/code/B.sol",
		},
		{
			"the project overrides its library",
			files{"remappings.txt": "@y/=lib/y/", "lib/x/remappings.txt": "@y/=lib/y/", "lib/y/B.sol": "", "lib/x/lib/y/B.sol": ""},
			"lib/x/src/A.sol", "@y/B.sol", "lib/y/B.sol",
		},
		{
			"a project within another is its own",
			files{"remappings.txt": "@y/=y/", "app/remappings.txt": "@y/=y/", "y/B.sol": "", "app/y/B.sol": ""},
			"app/src/A.sol", "@y/B.sol", "app/y/B.sol",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.files[test.importer] = ""
			testfiles.Enter(t, test.files)
			for _, walked := range []bool{false, true} { // a walked folder answers from its listing
				disk := NewDisk(nil)
				if walked {
					disk.Walk(".", Dependency)
				}
				if got := disk.Show(disk.Resolve(disk.Key(test.importer), test.imported)); got != test.want {
					t.Errorf("walked %v: got %q, want %q", walked, got, test.want)
				}
			}
		})
	}
}

func TestFoundryProfile(t *testing.T) {
	testfiles.Enter(t, map[string]string{
		"foundry.toml": "[profile.default]\nremappings = ['x/=one/']\n[profile.ci]\nremappings = ['x/=two/']",
		"one/B.sol":    "", "two/B.sol": "",
	})
	t.Setenv("FOUNDRY_PROFILE", "ci")
	disk := NewDisk(nil)
	if got := disk.Show(disk.Resolve(disk.Key("A.sol"), "x/B.sol")); got != "two/B.sol" {
		t.Errorf("got %q", got)
	}
}

func TestResolveInMemory(t *testing.T) {
	for _, test := range []struct {
		name, importer, imported string
		others, remappings       []string
		want                     string
	}{
		{"relative", "a/b/A.sol", "../B.sol", []string{"a/B.sol", "B.sol"}, nil, "a/B.sol"},
		{"absolute names", "/a/A.sol", "../B.sol", []string{"/B.sol", "B.sol"}, nil, "/B.sol"},
		{"a URL", "https://h/a/A.sol", "./B.sol", []string{"https://h/a/B.sol", "B.sol"}, nil, "https://h/a/B.sol"},
		{"remapped", "A.sol", "@x/B.sol", []string{"lib/x/B.sol", "B.sol"}, []string{":@x/=lib/x/"}, "lib/x/B.sol"},
		{"folders dropped", "A.sol", "../x/B.sol", []string{"B.sol"}, nil, "B.sol"},
		{"ambiguous", "A.sol", "@x/B.sol", []string{"a/B.sol", "b/B.sol"}, nil, ""},
	} {
		texts := map[string]string{test.importer: `import "` + test.imported + `";`}
		for _, name := range test.others {
			texts[name] = ""
		}
		files, _ := InMemory(texts, test.remappings).Parse(1)
		got := ""
		for _, file := range files {
			if len(file.Imports) == 1 && file.Imports[0] != nil {
				got = file.Imports[0].Tree.Source.Path
			}
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
