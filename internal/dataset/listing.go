package dataset

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"

	"github.com/assay-scan/assay/internal/evm"
)

// listings writes each contract's creation input and its two sequences of opcodes, as JSON lines.
func (o *output) listings() (sink, error) {
	listings := []struct {
		file, key string
		code      func(entry) []byte
		spell     func(line, code []byte) []byte
		out       io.Writer
	}{
		{file: inputListing, key: "input", code: func(e entry) []byte { return e.CreationCode }, spell: appendHex},
		{file: creationListing, key: "opcodes", code: func(e entry) []byte { return bytes.TrimSuffix(e.CreationCode, e.ConstructorArguments) }, spell: appendOpcodes},
		{file: runtimeListing, key: "opcodes", code: runtimeCode, spell: appendOpcodes},
	}
	for index := range listings {
		var err error
		if listings[index].out, err = o.startFile(listings[index].file); err != nil {
			return nil, err
		}
	}
	var line []byte
	return func(id int, e entry) error {
		for _, listing := range listings {
			line = fmt.Appendf(line[:0], `{"contractID":%d,%q:`, id, listing.key) // by hand, as nothing here needs escaping and it is gigabytes
			if code := listing.code(e); len(code) > 0 {
				line = append(listing.spell(append(line, '"'), code), '"')
			} else {
				line = append(line, "null"...)
			}
			line = append(line, "}\n"...)
			if _, err := listing.out.Write(line); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func runtimeCode(e entry) []byte {
	if len(e.RuntimeCode) > 0 {
		return e.RuntimeCode
	}
	if runtime, found := evm.Runtime(e.CreationCode); found {
		return runtime
	}
	return nil
}

func appendHex(line, code []byte) []byte { return hex.AppendEncode(append(line, "0x"...), code) }

func appendOpcodes(line, code []byte) []byte {
	code, _ = evm.SplitMetadata(code)
	for instruction := range evm.Disassemble(code) {
		if instruction.PC > 0 {
			line = append(line, ' ')
		}
		if !instruction.Op.Defined() {
			line = append(line, "UNKNOWN"...)
		} else if line = append(line, instruction.Op.String()...); len(instruction.Data) > 0 {
			line = appendHex(append(line, ' '), instruction.Data)
		}
	}
	return line
}
