pragma solidity ^0.8.0;

contract Faucet {
    uint256 left;

    function checksLate() external {
        left -= 1;
        (bool ok, ) = msg.sender.call{value: 1 ether}(""); // want low "left"
        require(ok && left > 10);
    }

    function changesLate() external {
        (bool ok, ) = msg.sender.call{value: 1 ether}("");
        left -= 1;
        require(ok && left > 10);
    }
}
