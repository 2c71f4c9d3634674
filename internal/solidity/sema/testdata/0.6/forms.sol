// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.6.8;

struct Entry { uint128 amount; uint64 time; bool open; }

interface Wallet {
    function deposit(uint256 id) external payable returns (bool);
    function total() external view returns (uint256);
}

library Sums {
    function add(uint256 a, uint256 b) internal pure returns (uint256) { return a + b; }
    function add(uint256 a, uint256 b, string memory) internal pure returns (uint256) { return a + b; }
}

abstract contract Base is Wallet {
    using Sums for uint256;
    uint256 public override total;
    constructor() internal {}
}

contract Forms is Base {
    Entry[] public entries;
    uint256 gwei_;

    receive() external payable {}
    fallback() external {}

    function deposit(uint256 id) external payable override returns (bool) {
        total = total.add(msg.value).add(1 finney + 1 szabo, "sum");
        entries.push(Entry(uint128(id), uint64(now), true));
        entries.push().open = true;
        return Wallet(msg.sender).deposit.value(1).gas(2)(id) && this.deposit{value: 1}(id);
    }

    function shifted(uint8 by, bytes calldata data) external returns (uint256 r) {
        r = 2 ** by + (300 << by) + abi.decode(data[4:], (uint256)) + type(uint256).max;
        try this.total() returns (uint256 value) { r = value; } catch { payable(address(this)).transfer(1); }
        assembly { r := sload(total_slot) }
    }
}
