pragma solidity ^0.8.0;

contract Button {
    address presser;
    uint256 ends;
    mapping(address => uint256) lockedAt;

    function press() external payable {
        presser = msg.sender;
        ends = block.timestamp + 30;
    }

    function take() external {
        require(msg.sender == presser);
        require(block.timestamp > ends); // want low "presser"
        payable(msg.sender).transfer(address(this).balance);
    }

    function lock() external payable { lockedAt[msg.sender] = block.timestamp; }

    function unlock() external {
        require(block.timestamp > lockedAt[msg.sender] + 1 days);
        payable(msg.sender).transfer(1 ether);
    }
}
