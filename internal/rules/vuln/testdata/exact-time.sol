pragma solidity ^0.8.0;

contract Clocks {
    uint256 start = block.timestamp;
    uint256 lastMove;

    function lucky() external { if (block.timestamp % 15 == 0) payable(msg.sender).transfer(1 ether); } // want medium "last digits"
    function punctual() external { if (block.timestamp == start + 1 days) payable(msg.sender).transfer(1 ether); } // want medium "exact second"

    function deadline() external { if (block.timestamp >= start + 1 days) payable(msg.sender).transfer(1 ether); }
    function everyOtherWeek() external { if ((block.timestamp - start) / 1 weeks % 2 == 0) payable(msg.sender).transfer(1 ether); }
    function elapsedParity() external { if ((block.timestamp - start) % 2 == 0) payable(msg.sender).transfer(1 ether); }
    function mornings() external { if (block.timestamp % 1 days < 12 hours) payable(msg.sender).transfer(1 ether); }

    function move() external { lastMove = block.timestamp; }
    function sameBlock() external { if (block.timestamp == lastMove) payable(msg.sender).transfer(1 ether); }
}
