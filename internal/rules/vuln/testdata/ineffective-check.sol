pragma solidity ^0.8.20;

contract Hollow {
    address boss = msg.sender;
    uint fee;
    modifier onlyOwner() { _; } // want medium "onlyOwner does nothing"
    modifier nonReentrant() { _; } // want medium "nonReentrant does nothing"
    modifier unused() { _; }
    modifier compares() { msg.sender == boss; _; } // want high "everyone passes"
    function setFee(uint next) external onlyOwner { fee = next; }
    function pay() external nonReentrant { payable(msg.sender).transfer(fee); }
    function clamp() external compares { if (fee > 100) fee == 100; } // want medium "thrown away"
}

contract Inverted {
    address boss = msg.sender;
    modifier onlyOwner() { require(msg.sender != boss); _; } // want high "everyone else can call close()"
    function close() external onlyOwner { selfdestruct(payable(boss)); }
}

contract SellerMayNotBid {
    address seller = msg.sender;
    address leader;
    function bid() external payable { require(msg.sender != seller); leader = msg.sender; }
    function end() external { require(msg.sender == seller); selfdestruct(payable(seller)); }
}

abstract contract Hooked {
    uint fee;
    modifier guard() virtual { _; }
    function setFee(uint next) external guard { fee = next; }
}
contract Heir is Hooked {
    modifier guard() override { require(msg.sender == address(1)); _; }
}
