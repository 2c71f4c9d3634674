pragma solidity ^0.8.0;

contract Batch {
    mapping(uint256 => uint256) price;
    mapping(uint256 => address) holder;

    function send(address payable[] calldata to) external payable {
        for (uint256 i; i < to.length; i++) to[i].transfer(msg.value); // want high "sends"
    }

    function buy(uint256[] calldata ids) external payable {
        for (uint256 i; i < ids.length; i++) {
            require(msg.value >= price[ids[i]]); // want high "checks a price"
            holder[ids[i]] = msg.sender;
        }
    }

    function buyForTotal(uint256[] calldata ids) external payable {
        uint256 total;
        for (uint256 i; i < ids.length; i++) total += price[ids[i]];
        require(msg.value == total);
    }

    function sendToFirst(address payable[] calldata to) external payable {
        for (uint256 i; i < to.length; i++) {
            if (to[i] != address(0)) {
                to[i].transfer(msg.value);
                break;
            }
        }
    }
}
