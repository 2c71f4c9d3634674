package sema

import "strings"

func returning(results ...*Type) *Type { return &Type{Kind: FunctionType, Results: results} }

// builtins holds the language's own names. Those with a dot are members, of a namespace or of a kind of type.
var builtins = func() map[string][]Symbol {
	table := map[string][]Symbol{}
	for _, group := range []struct {
		names string
		t     *Type
	}{
		{"msg block tx abi super", namespaceType},
		{"now msg.value msg.gas block.timestamp block.number block.difficulty block.prevrandao block.gaslimit block.chainid " +
			"block.basefee block.blobbasefee tx.gasprice address.balance array.length", Uint256},
		{"block.slotnum", sized(Uint, 64)},
		{"this msg.sender tx.origin block.coinbase function.address", addressType},
		{"msg.data address.code type.creationCode type.runtimeCode", bytesType},
		{"msg.sig function.selector type.interfaceId", bytes4Type},
		{"address.codehash", bytes32Type},
		{"type.name", stringType},
		{"type.min type.max", UnknownType},
		{"require assert revert selfdestruct suicide address.transfer array.pop log0 log1 log2 log3 log4", returning()},
		{"keccak256 sha3 sha256 blockhash block.blockhash blobhash", returning(bytes32Type)},
		{"ripemd160", returning(sized(FixedBytes, 160))},
		{"ecrecover", returning(addressType)},
		{"addmod mulmod gasleft erc7201", returning(Uint256)},
		{"abi.encode abi.encodePacked abi.encodeWithSelector abi.encodeWithSignature abi.encodeCall bytes.concat", returning(bytesType)},
		{"string.concat", returning(stringType)},
		{"address.send", returning(boolType)},
		{"address.call address.delegatecall address.staticcall address.callcode", returning(boolType, bytesType)},
		// What these return depends on their operands.
		{"type abi.decode array.push value.wrap value.unwrap function.value function.gas Error Panic", returning(UnknownType)},
	} {
		for name := range strings.FieldsSeq(group.names) {
			table[name] = []Symbol{&Builtin{name, group.t}}
		}
	}
	return table
}()

var globals, builtinMembers = func() (map[string][]Symbol, map[[2]string][]Symbol) {
	plain, members := map[string][]Symbol{}, map[[2]string][]Symbol{}
	for name, meanings := range builtins {
		if owner, member, isMember := strings.Cut(name, "."); isMember {
			members[[2]string{owner, member}] = meanings
		} else {
			plain[name] = meanings
		}
	}
	return plain, members
}()

func builtinMember(owner, name string) []Symbol { return builtinMembers[[2]string{owner, name}] }
