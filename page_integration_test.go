//go:build integration

package assay

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/assay-scan/assay/internal/model"
)

const accessToken = "a-token-for-this-test"

// startServer runs the real command, with every service on the local chain, and returns its URL.
func startServer(t *testing.T, binary string, c *localChain, token string, flags ...string) string {
	t.Helper()
	services := c.explorer.Options()
	serve := exec.CommandContext(t.Context(), binary, "serve", "--listen", "127.0.0.1:0", "--no-cache", "--max-body", "1", "--rpc", c.url,
		"--sourcify-url", services.SourcifyURL, "--etherscan-url", services.EtherscanURL, "--blockscout-url", services.BlockscoutURL)
	serve.Args = append(serve.Args, flags...)
	serve.Env = []string{"ASSAY_TOKEN=" + token, "ETHERSCAN_API_KEY=" + services.EtherscanKey, "BLOCKSCOUT_API_KEY=" + services.BlockscoutKey}
	serve.Cancel = func() error { return serve.Process.Signal(syscall.SIGTERM) }
	log, err := serve.StderrPipe()
	c.check(err)
	c.check(serve.Start())
	t.Cleanup(func() {
		if _ = serve.Wait(); !serve.ProcessState.Success() {
			t.Errorf("on SIGTERM: %v", serve.ProcessState)
		}
	})
	line, _ := bufio.NewReader(log).ReadString('\n')
	url, found := strings.CutPrefix(strings.TrimSpace(line), "assay: serving at ")
	if !found {
		t.Fatal(line)
	}
	return url
}

// biasedModel is the built-in one, made sure of a fee and of seizing and of nothing else, so that the page has the same to show whatever its weights.
func biasedModel(t *testing.T, c *localChain) (dir string) {
	t.Helper()
	dir = t.TempDir()
	c.check(os.CopyFS(dir, os.DirFS("internal/model/builtin")))
	source, err := model.Find(t.Context(), dir, nil)
	c.check(err)
	for _, head := range source.Manifest.Heads {
		for index := range head.Labels {
			label := &head.Labels[index]
			if label.Scale, label.Shift, label.Suspect = 0.01, -3, 0.9; label.Name == "fee" || label.Name == "seize" {
				label.Shift = 3
			}
		}
	}
	manifest, err := json.Marshal(source.Manifest)
	c.check(cmp.Or(err, os.WriteFile(filepath.Join(dir, "assay.json"), manifest, 0o666)))
	return dir
}

// tab is a page in Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(cmp.Or(os.Getenv("ASSAY_CHROMIUM"), "chromium")),
		chromedp.DisableGPU, chromedp.StartTimeout(time.Minute), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, closeAllocator := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeBrowser(); closeAllocator() })
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal("Chromium did not start; .ci/tools/web.sh installs it:", err)
	}
	return ctx
}

func open(browser context.Context, t *testing.T, url string) tab {
	t.Helper()
	ctx, cancel := context.WithTimeout(browser, time.Minute)
	t.Cleanup(cancel)
	p := tab{t, ctx}
	p.do(chromedp.Navigate("about:blank"), chromedp.EmulateViewport(1280, 900), chromedp.Navigate(url))
	p.theme("light")
	return p
}

func (p tab) check(_ any, err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.check(nil, chromedp.Do(p.ctx, steps...))
}

func (p tab) theme(scheme string) {
	p.check(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}))
}

// await waits until an expression holds.
func (p tab) await(expression string) {
	p.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		holds, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if holds {
			return
		}
		if err != nil || time.Now().After(deadline) {
			text, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			p.Fatalf("%s does not hold (%v) in:\n%.2000s", expression, err, text)
		}
	}
}

func (p tab) shows(selector, text string) {
	p.Helper()
	p.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text))
}

func (p tab) paste(text string) {
	p.Helper()
	p.check(chromedp.Run(p.ctx, chromedp.Evaluate[bool](`input.focus(), input.select(), true`)))
	p.check(chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text}))
}

func (p tab) press(selector string) {
	p.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(kb.Enter))
}

// photograph saves a screenshot in the folder ASSAY_SCREENSHOTS, if that is set.
func (p tab) photograph(name string, shot chromedp.Action[[]byte]) {
	if dir := os.Getenv("ASSAY_SCREENSHOTS"); dir != "" {
		image, err := chromedp.Run(p.ctx, shot)
		p.check(nil, cmp.Or(err, os.WriteFile(filepath.Join(dir, name+".png"), image, 0o666)))
	}
}

func TestThePage(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "assay")
	if log, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "./cmd/assay").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	c := startChain(t)
	url, guarded, browser := startServer(t, binary, c, ""), startServer(t, binary, c, accessToken), startBrowser(t)
	proxy := c.deploy("Transparent", c.deploy("Logic"))
	c.call(proxy, "setTax(uint8)", "9")
	moon, err := os.ReadFile("examples/MoonToken.sol")
	c.check(err)

	t.Run("pasting, by keyboard", func(t *testing.T) {
		p := open(browser, t, url)
		p.photograph("empty", chromedp.CaptureScreenshot())
		p.paste(string(moon))
		p.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
		p.shows(".verdict.high h1:focus", "can lose it")
		p.shows(".card", "Make new tokens")
		p.photograph("pasted", chromedp.FullScreenshot(100))
		p.press(".card a")
		p.shows(".finding:target", "sell fee")
		p.press(".finding:target .jump")
		p.shows(".marked.high:target", "sellFee =")
		p.await(`[...document.querySelectorAll(".listing li")].every((line, i) => getComputedStyle(line, "::before").content == '"' + (i + 1) + '"')`)
		p.await(`(r => document.elementFromPoint(r.x + 9, r.y + 5)?.closest(":target"))(document.querySelector(":target").getBoundingClientRect())`)
		p.theme("dark")
		p.await(`getComputedStyle(document.body).backgroundColor == "rgb(17, 19, 23)"`)
		p.photograph("jumped", chromedp.CaptureScreenshot())
		p.await(`performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin))`)
	})
	t.Run("the example", func(t *testing.T) {
		p := open(browser, t, url)
		p.do(chromedp.EmulateViewport(1180, 600))
		p.press("#example")
		p.shows(".card", "Block holders")
		p.photograph("example", chromedp.FullScreenshot(100))
	})
	t.Run("the model's scores", func(t *testing.T) {
		p := open(browser, t, startServer(t, binary, c, "", "--model", biasedModel(t, c)))
		p.do(chromedp.EmulateViewport(375, 740, chromedp.EmulateMobile))
		p.press("#example")
		p.shows(".score", "Change the tax")
		p.shows(".finding.model", "seize")
		p.press(".panel.model summary")
		p.shows(".unlikely .score", "Make new tokens")
		p.await(`document.documentElement.scrollWidth <= 375`)
		p.photograph("scores", chromedp.FullScreenshot(100))
		p.press(".weighed .jump")
		p.shows(".marked:target .note.weighs", "change the tax")
		p.photograph("weighed", chromedp.CaptureScreenshot())
		p.press(".marked:target .note.weighs")
		p.shows(".panel.model:target", "not proof")
	})
	t.Run("an address, on a phone", func(t *testing.T) {
		p := open(browser, t, url)
		p.do(chromedp.EmulateViewport(375, 740, chromedp.EmulateMobile))
		p.paste(proxy)
		p.shows("#chain", "bsc")
		p.do(chromedp.KeyEvent(kb.Enter))
		p.shows(".terms", "9%")
		p.shows(".card", "Its code can be replaced")
		p.shows(".sources h3", "Tokens.sol")
		p.await(`document.documentElement.scrollWidth <= 375`)
		p.photograph("phone", chromedp.FullScreenshot(100))
	})
	t.Run("errors", func(t *testing.T) {
		p := open(browser, t, url)
		p.press("#scan")
		p.shows("#error", "Paste an address")
		p.paste(c.deployer)
		p.press("#scan")
		p.shows(".verdict.unsure", "could not be scanned")
		p.shows(".gaps", "no code at this address")
		p.photograph("error", chromedp.CaptureScreenshot())
		p.paste("contract A { " + strings.Repeat("<", 1<<20))
		p.press("#scan")
		p.shows("#error", "limit of 1 MiB")
		p.await(`!document.querySelector(".verdict")`)
	})
	t.Run("hostile text", func(t *testing.T) {
		p := open(browser, t, url)
		p.paste(box("// <img src=x onerror=alert(1)> \u202e", "// assay-disable-next-line open-selfdestruct"))
		p.press("#scan")
		p.shows(".listing", "<img src=x onerror=alert(1)> <U+202E>")
		p.shows(".finding", "open-selfdestruct")
		p.await(`document.images.length == 0`)
	})
	t.Run("files", func(t *testing.T) {
		dir := t.TempDir()
		p := open(browser, t, url)
		p.check(nil, cmp.Or(os.Mkdir(dir+"/lib", 0o777), os.WriteFile(dir+"/lib/Box.sol", []byte(box("", "")), 0o666),
			os.WriteFile(dir+"/A.sol", []byte(`import "./lib/Box.sol"; contract A is Box {}`), 0o666)))
		p.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{dir + "/A.sol"}))
		p.shows(".verdict.unsure", "Not all of this could be checked")
		drag := input.DispatchDragEventParams{X: 300, Y: 100, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{dir}, DragOperationsMask: 1}}
		for _, drag.Type = range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
			p.check(chromedp.Call(p.ctx, input.DispatchDragEvent, drag))
		}
		p.shows(".sources h3", "lib/Box.sol")
		p.await(`!document.querySelector(".gaps")`)
	})
	t.Run("a token", func(t *testing.T) {
		p := open(browser, t, guarded)
		p.press("#example")
		p.shows("#error", "access token")
		p.do(chromedp.KeyEvent(accessToken), chromedp.KeyEvent(kb.Enter))
		p.shows(".card", "SunnyToken")
	})
	t.Run("the report as a file", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "report.html")
		if log, err := exec.Command(binary, "scan", "examples", "--fail-on", "never", "-f", "html", "-o", file).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, log)
		}
		p := open(browser, t, "file://"+file)
		p.shows(".verdict", "serious flaws")
		p.await(`document.links.length > 9 && [...document.links].every(a => document.querySelectorAll(a.hash).length == 1)`)
		p.await(`document.scripts.length + performance.getEntriesByType("resource").length == 0`)
		p.photograph("report", chromedp.FullScreenshot(100))
	})
	t.Run("the description is valid OpenAPI", func(t *testing.T) {
		response, err := http.Get(url + "openapi.json")
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		validator := exec.Command(webTool(t, "openapi-spec-validator"), "-")
		validator.Stdin = response.Body
		if log, err := validator.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, log)
		}
	})
}
