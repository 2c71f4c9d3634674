// Package record holds what is known of one contract in a data set, as it is stored between stages.
package record

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math/big"
)

// Contract is all that was collected about one contract. Any part may be absent.
type Contract struct {
	// ID is the address, or the place of a local input. It is unique in a data set.
	ID string `json:"id"`
	// Name and File say which contract among the Sources is the deployed one.
	Name string `json:"name,omitempty"`
	File string `json:"file,omitempty"`
	// Sources holds Solidity, by the compiler's name for each file.
	Sources    map[string]string `json:"sources,omitempty"`
	Remappings []string          `json:"remappings,omitempty"`
	Compiler   Compiler          `json:"compiler,omitzero"`
	// ABI is the compiler's array of entries.
	ABI json.RawMessage `json:"abi,omitempty"`
	// CreationCode may end in the ConstructorArguments, as a transaction's input does.
	CreationCode         Code        `json:"creation_code,omitempty"`
	ConstructorArguments Code        `json:"constructor_arguments,omitempty"`
	RuntimeCode          Code        `json:"runtime_code,omitempty"`
	Deployment           *Deployment `json:"deployment,omitempty"`
	// Transactions counts those that the explorer lists for the address, the deployment included.
	Transactions   *int64 `json:"transactions,omitempty"`
	Proxy          bool   `json:"proxy,omitempty"`
	Implementation string `json:"implementation,omitempty"`
}

// Compiler is how a contract was compiled. What is empty or nil is not known.
type Compiler struct {
	Version     string `json:"version,omitempty"` // such as v0.8.17+commit.8df45f5f
	Optimized   *bool  `json:"optimized,omitempty"`
	Runs        *int64 `json:"runs,omitempty"`
	EVMVersion  string `json:"evm_version,omitempty"`
	License     string `json:"license,omitempty"`
	SwarmSource string `json:"swarm_source,omitempty"`
	// Libraries names the linked libraries, from the explorer's list and from the compiler's settings.
	// It is empty, and not nil, when there are known to be none.
	Libraries []string `json:"libraries,omitzero"`
}

// Deployment is the transaction that made a contract. What is empty or nil is not known.
type Deployment struct {
	Hash      string `json:"hash,omitempty"`
	BlockHash string `json:"block_hash,omitempty"`
	From      string `json:"from,omitempty"`
	// To is empty unless another contract did the deploying.
	To string `json:"to,omitempty"`
	// MethodID is the first four bytes of the transaction's input.
	MethodID          Code     `json:"method_id,omitempty"`
	FunctionName      string   `json:"function_name,omitempty"`
	Block             *int64   `json:"block,omitempty"`
	Time              *int64   `json:"time,omitempty"` // Unix seconds
	Index             *int64   `json:"index,omitempty"`
	BlockTransactions *int64   `json:"block_transactions,omitempty"`
	Nonce             *int64   `json:"nonce,omitempty"`
	Value             *big.Int `json:"value,omitempty"`
	Gas               *int64   `json:"gas,omitempty"`
	GasPrice          *big.Int `json:"gas_price,omitempty"`
	GasUsed           *int64   `json:"gas_used,omitempty"`
	CumulativeGasUsed *int64   `json:"cumulative_gas_used,omitempty"`
	// Status is 1 for success and 0 for failure. Receipts from before Byzantium have none.
	Status        *int64 `json:"status,omitempty"`
	Confirmations *int64 `json:"confirmations,omitempty"`
}

// Code is bytes that are written as 0x and hexadecimal.
type Code []byte

func (c Code) String() string { return "0x" + hex.EncodeToString(c) }

// MarshalText writes 0x and hexadecimal.
func (c Code) MarshalText() ([]byte, error) { return hex.AppendEncode([]byte("0x"), c), nil }

// UnmarshalText reads hexadecimal, with or without 0x.
func (c *Code) UnmarshalText(text []byte) (err error) {
	*c, err = hex.AppendDecode(nil, bytes.TrimPrefix(text, []byte("0x")))
	return err
}

// Traits are what contracts are grouped by, in splits and in the profile. What is empty or zero is not known.
type Traits struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Family is shared by clones of one source, and Template by code with one sequence of opcodes.
	Family   string `json:"family,omitempty"`
	Template string `json:"template,omitempty"`
	Time     int64  `json:"time,omitempty"`     // of deployment, in Unix seconds
	Compiler string `json:"compiler,omitempty"` // the release alone, such as 0.8.17 or vyper:0.3.10
}
