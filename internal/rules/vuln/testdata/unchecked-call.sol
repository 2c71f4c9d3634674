pragma solidity ^0.8.0;

library Purse {
    function transfer(uint256 amount, uint256 fee) internal pure returns (uint256) { return amount - fee; }
}

contract Payments {
    using Purse for uint256;

    address payable wallet;
    bool lastSent;

    event Paid(bool ok);

    function toCaller() external { payable(msg.sender).send(1 ether); } // want medium
    function toWallet() external { (bool ok, ) = wallet.call{value: 1 ether}(""); ok; } // want low
    function delegated() external { wallet.delegatecall(msg.data); } // want medium
    function onlyReturned() external returns (bool) { return wallet.send(1 ether); } // want low
    function discarded() external { assembly { pop(call(gas(), caller(), 1, 0, 0, 0, 0)) } } // want info

    function storedThenRequired() external {
        lastSent = wallet.send(1 ether);
        require(lastSent);
    }

    struct Outcome { bool ok; bytes data; }

    function batch(bytes[] calldata calls) external returns (Outcome[] memory outcomes) {
        outcomes = new Outcome[](calls.length);
        for (uint256 i; i < calls.length; i++) {
            Outcome memory outcome = outcomes[i];
            (outcome.ok, outcome.data) = wallet.call(calls[i]);
        }
    }

    function throughHelper() external { require(pay()); }
    function logged() external { emit Paid(wallet.send(1 ether)); }
    function librarysOwn(uint256 amount) external pure { amount.transfer(1); }

    function pay() private returns (bool) { return wallet.send(1 ether); }
}
