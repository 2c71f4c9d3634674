// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.7.4;
pragma experimental ABIEncoderV2;

uint256 constant LIMIT = 4;

function least(uint256 a, uint256 b) pure returns (uint256) { return a < b ? a : b; }

library Twice {
    function twice(uint256 x) internal pure returns (uint256) { return 2 * x; }
}

contract Base {
    using Twice for uint256;
    uint32[LIMIT] counts;
    byte public flag;
    function grow(uint256 x) public pure virtual returns (uint256) { return x.twice(); }
}

contract Forms is Base {
    using Twice for *;
    address payable immutable owner;
    uint256 total;

    constructor() { owner = msg.sender; }

    function grow(uint256 x) public pure override returns (uint256) { return least(x, 2 ** 3 ** 2).twice() + 2 ** x + (1 << x); }

    function pay(uint8 shift) external {
        total = uint256(-1) + 1 gwei + 2 ** shift;
        owner.transfer(total);
        assembly { sstore(total.slot, flag.offset) }
    }
}
