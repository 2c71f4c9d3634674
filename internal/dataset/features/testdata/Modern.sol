// SPDX-License-Identifier: MIT
pragma solidity ^0.8.4;

/* A vault, with each construct

   that a source metric counts. */
interface IToken {
    function transfer(
        address to, // the receiver
        uint256 amount
    ) external returns (bool);
}

library Scale {
    function twice(uint256 x) internal pure returns (uint256) {
        unchecked { return 2 * x; }
    }
}

abstract contract Owned {
    address public owner = msg.sender;
    event Paid(address to);
    modifier onlyOwner() { require(msg.sender == owner); _; }
}

contract Child {}

contract Vault is Owned {
    struct Order { address to; uint256[] amounts; }
    struct Pair { uint8 a; uint8 b; }
    string constant HOME = "https://example.org";
    mapping(address => Pair[]) public pairs;

    constructor() {}
    receive() external payable {}

    function pay(Order calldata order, Pair calldata) external payable onlyOwner {
        for (uint256 i; i < order.amounts.length; i++) {
            (bool ok,) = order.to.call{value: Scale.twice(order.amounts[i])}("");
            if (ok) emit Paid(order.to);
        }
    }

    function spawn(IToken token)
        public
        returns (address)
    {
        try token.transfer(owner, 1) {} catch {}
        return address(new Child{salt: ripemd160("")}());
    }

    function size(address account) private view returns (uint256 n) {
        assembly {
            n := extcodesize(account)
            if n { n := 1 }
            switch n case 0 { n := 2 } default {}
        }
    }
}
