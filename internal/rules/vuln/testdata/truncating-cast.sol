pragma solidity ^0.8.20;

contract Cases {
    mapping(address => uint64) credit;
    uint32 stamp;
    function cut(uint amount) external {
        credit[msg.sender] -= uint64(amount); // want medium "low 64 bits of amount"
        payable(msg.sender).transfer(amount);
    }
    function comparedAfter(uint amount) external {
        uint64 small = uint64(amount);
        require(small == amount);
        credit[msg.sender] -= small;
        payable(msg.sender).transfer(amount);
    }
    function withinCredit(uint amount) external {
        require(amount <= credit[msg.sender]);
        credit[msg.sender] -= uint64(amount);
        payable(msg.sender).transfer(amount);
    }
    function time() external { stamp = uint32(block.timestamp); }
}
