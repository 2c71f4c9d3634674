pragma solidity ^0.4.24;

interface Wallet {
    function kind() external pure returns (uint256);
}

contract Giveaway {
    mapping(address => uint256) tokens;

    modifier fresh() { require(tokens[msg.sender] == 0); _; }

    // Before 0.5 nothing holds the callee to its word that it is pure.
    modifier supported() { require(Wallet(msg.sender).kind() == 1); _; }

    function claim() public fresh
        supported // want medium "tokens"
    {
        tokens[msg.sender] += 20;
    }

    function claimSafely() public supported fresh {
        tokens[msg.sender] += 20;
    }
}
