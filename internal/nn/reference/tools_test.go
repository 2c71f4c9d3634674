//go:build integration

package reference

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/nn/nntest"
)

func tool(t *testing.T, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Fatalf("%s is not set: source .ci/tools/nn.sh", variable)
	}
	return path
}

func run(t *testing.T, environment []string, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), environment...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func python(t *testing.T, args ...string) {
	t.Helper()
	run(t, nil, tool(t, "ASSAY_NN_PYTHON"), args...)
}

// The packages whose tests go through every instruction set that the processor has.
var emulated = []string{"../kernel", "../mat", "../bert"}

func checkPassed(t *testing.T, output string, tests ...string) {
	t.Helper()
	for _, test := range tests {
		if !strings.Contains(output, "--- PASS: "+test) {
			t.Errorf("%s did not run or did not pass", test)
		}
	}
	if t.Failed() {
		t.Log(output)
	}
}

func TestNEONUnderQEMU(t *testing.T) {
	qemu := filepath.Join(tool(t, "ASSAY_EMULATORS"), "usr/bin/qemu-aarch64")
	output := run(t, []string{"GOARCH=arm64", "CGO_ENABLED=0"}, "go", append([]string{"test", "-v", "-short", "-exec", qemu}, emulated...)...)
	checkPassed(t, output, "TestTilesMatchPlainGo/neon/fp32", "TestTilesMatchPlainGo/neon/int8", "TestEveryKernelGivesTheSameEncoding/neon/int8")
}

func TestAVX512UnderBochs(t *testing.T) {
	tool(t, "ASSAY_EMULATORS")
	folder := t.TempDir()
	run(t, []string{"GOARCH=amd64", "CGO_ENABLED=0"}, "go", append([]string{"test", "-c", "-o", folder}, emulated...)...)
	output := run(t, nil, "./bochs.sh", nntest.Must(filepath.Glob(filepath.Join(folder, "*.test")))...)
	if passed := strings.Count(output, "\nexit status 0\n"); passed != len(emulated) {
		t.Errorf("%d of %d packages passed", passed, len(emulated))
	}
	for _, format := range []string{"fp32", "bf16", "int16", "int8"} {
		checkPassed(t, output, "TestTilesMatchPlainGo/avx512/"+format, "TestEveryKernelGivesTheSameEncoding/avx512/"+format)
	}
}

func TestAssemblyIsWhatTheGeneratorWrites(t *testing.T) {
	generator, folder := filepath.Join(t.TempDir(), "gen"), t.TempDir()
	run(t, nil, "go", "build", "-o", generator, "../kernel/gen")
	run(t, nil, generator, "-out", folder+"/kernels_amd64.s", "-stubs", folder+"/kernels_amd64.go", "-pkg", "kernel", "-neon", folder+"/kernels_arm64.s")
	body := func(path string) []byte { // the first line names the command
		_, rest, _ := bytes.Cut(nntest.Must(os.ReadFile(path)), []byte("\n"))
		return rest
	}
	for _, name := range []string{"kernels_amd64.s", "kernels_amd64.go", "kernels_arm64.s"} {
		if !bytes.Equal(body(filepath.Join(folder, name)), body(filepath.Join("../kernel", name))) {
			t.Errorf("%s is stale: run go generate ./internal/nn/kernel", name)
		}
	}
}

func TestTheGeneratorIsNotShipped(t *testing.T) {
	if packages := run(t, nil, "go", "list", "-deps", "../../../cmd/assay"); strings.Contains(packages, "/avo") {
		t.Error("the assay command depends on avo")
	}
}

func TestPythonIsLintedAndTyped(t *testing.T) {
	files := []string{"reference.py", "../../../bench/nn/peers.py"}
	for _, check := range []string{
		"ruff check --no-cache --line-length 120 --extend-select ANN,B,I,UP --ignore ANN401",
		"ruff format --no-cache --line-length 120 --check",
		"mypy --disallow-untyped-defs --no-site-packages --ignore-missing-imports --cache-dir " + os.DevNull,
	} {
		python(t, append(strings.Fields("-m "+check), files...)...)
	}
}
