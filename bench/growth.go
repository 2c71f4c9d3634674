//go:build unix

package main

import (
	"fmt"
	"strconv"
	"strings"
)

func (b *bench) growth() {
	b.row("input\tsize\tCPU s\tat ten times\tratio")
	for _, shape := range []struct {
		name, unit string
		size       int
		make       func(size int) sources
	}{
		{"one long contract", "lines", 5_000, longContract},
		{"one long function", "lines", 500, longFunction},
		{"deep inheritance", "levels", 25, deepInheritance},
		{"many contracts in a file", "contracts", 100, manyContracts},
		{"many files", "files", 200, manyFiles},
		{"a chain of imports", "files", 200, importChain},
	} {
		scan := func(size int) func() cost {
			return b.rulesAlone(b.write(fmt.Sprint(shape.name, " ", size), shape.make(size)), "--format", "jsonl").run
		}
		took := inTurns(scan(shape.size), scan(10*shape.size))
		small, large := took[0].cpu, took[1].cpu
		b.row("%s\t%d %s\t%.3f\t%.3f\t%.1f", shape.name, shape.size, shape.unit, small, large, large/small)
	}
}

const pragma = "pragma solidity ^0.8.0;\n"

// tokenMembers is a taxed token, so that the rules on intents have work too.
const tokenMembers = `
    address public owner = msg.sender;
    uint256 public totalSupply;
    uint256 fee = 2;
    mapping(address => uint256) public balanceOf;
    event Changed(uint256 value);
    modifier onlyOwner() { require(msg.sender == owner); _; }
    function setFee(uint256 next) external onlyOwner { fee = next; }
    function transfer(address to, uint256 amount) external returns (bool) {
        move(msg.sender, to, amount);
        return true;
    }
    function move(address from, address to, uint256 amount) internal virtual {
        balanceOf[from] -= amount;
        balanceOf[to] += amount - amount * fee / 100;
    }
`

// section is one feature of a contract, with state of its own and some of the token's. # is its number.
const section = `
    uint256 public rate#;
    address keeper#;
    address[] members#;
    mapping(address => uint256) stakes#;
    function setRate#(uint256 next) external onlyOwner {
        require(next <= 1000 + #);
        rate# = next;
        emit Changed(next);
    }
    function setKeeper#(address next) external {
        require(msg.sender == keeper# || msg.sender == owner);
        keeper# = next;
    }
    function stake#() external payable {
        if (stakes#[msg.sender] == 0) {
            members#.push(msg.sender);
        }
        stakes#[msg.sender] += msg.value;
    }
    function reward#(address member) internal view returns (uint256) {
        return stakes#[member] * rate# / 1000;
    }
    function withdraw#() external {
        uint256 amount = stakes#[msg.sender];
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent);
        stakes#[msg.sender] = 0;
    }
    function share#() external {
        require(msg.sender == keeper#);
        for (uint256 i = 0; i < members#.length; i++) {
            uint256 amount = reward#(members#[i]);
            balanceOf[members#[i]] += amount;
            totalSupply += amount;
        }
    }
    function owed#(address member) external view returns (uint256) {
        return block.timestamp > # ? reward#(member) : 0;
    }
`

// repeat writes a pattern count times, with # counting from 1 and @ from 0.
func repeat(pattern string, count int) string {
	var text strings.Builder
	for index := range count {
		text.WriteString(numbered(pattern, index+1))
	}
	return text.String()
}

func numbered(pattern string, number int) string {
	return strings.NewReplacer("#", strconv.Itoa(number), "@", strconv.Itoa(number-1)).Replace(pattern)
}

func longContract(lines int) sources {
	return sources{"Long.sol": pragma + "contract Long {" + tokenMembers + repeat(section, lines/strings.Count(section, "\n")) + "}\n"}
}

func longFunction(lines int) sources {
	const step = `
        require(amount != #);
        if (limits[#] > amount) {
            limits[#] -= amount;
            emit Changed(#);
        }`
	return sources{"Long.sol": pragma + "contract Long {" + tokenMembers + "mapping(uint256 => uint256) limits;\n" +
		"function run(uint256 amount) external {" + repeat(step, lines/strings.Count(step, "\n")) + "\n}\n}\n"}
}

// deepInheritance adds a section at each level, and at every fifth a check that wraps the transfer.
func deepInheritance(levels int) sources {
	const wrapper = `function move(address from, address to, uint256 amount) internal virtual override {
        require(amount != rate#);
        super.move(from, to, amount);
    }`
	var text strings.Builder
	text.WriteString(pragma + "contract Level0 {" + tokenMembers + "}\n")
	for level := 1; level <= levels; level++ {
		text.WriteString(numbered("contract Level# is Level@ {"+section+map[bool]string{true: wrapper}[level%5 == 0]+"}\n", level))
	}
	return sources{"Deep.sol": text.String()}
}

const (
	base = pragma + "abstract contract Base {" + tokenMembers + "}\n"
	heir = "contract Heir# is Base {" + section + "}\n"
)

func manyContracts(count int) sources { return sources{"Many.sol": base + repeat(heir, count)} }

func manyFiles(count int) sources { return heirs(count, `import "./Heir0.sol";`) }

// importChain has each file see the names of all before it.
func importChain(count int) sources { return heirs(count, `import "./Heir@.sol";`) }

func heirs(count int, imports string) sources {
	files := sources{"Heir0.sol": base}
	for number := 1; number < count; number++ {
		files[numbered("Heir#.sol", number)] = numbered(pragma+imports+"\n"+heir, number)
	}
	return files
}
