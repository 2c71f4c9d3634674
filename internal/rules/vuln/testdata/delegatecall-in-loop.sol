pragma solidity ^0.8.0;

contract Auction {
    mapping(address => uint256) committed;

    function commit() external payable { committed[msg.sender] += msg.value; }

    function batch(bytes[] calldata calls) external payable {
        for (uint256 i; i < calls.length; i++) address(this).delegatecall(calls[i]); // want high
    }

    function batchWithoutEther(bytes[] calldata calls) external payable {
        require(msg.value == 0);
        for (uint256 i; i < calls.length; i++) address(this).delegatecall(calls[i]);
    }
}

contract CountsItsBalance {
    function refund() external payable { payable(msg.sender).transfer(address(this).balance); }

    function batch(bytes[] calldata calls) external payable {
        for (uint256 i; i < calls.length; i++) address(this).delegatecall(calls[i]);
    }
}
