pragma solidity ^0.8.0;

contract Refunds {
    struct Lot { address payable leader; uint256 best; }
    struct Listing { address payable seller; uint256 price; }

    address payable[] backers;
    mapping(uint256 => Lot) lots;
    mapping(uint256 => Listing) listings;

    function back() external payable { backers.push(payable(msg.sender)); }

    function refundAll() external {
        for (uint256 i; i < backers.length; i++) backers[i].transfer(1 ether); // want medium "reverts for all"
    }

    function refundAllRequired() external {
        for (uint256 i; i < backers.length; i++) require(backers[i].send(1 ether)); // want medium
    }

    function refundThoseWhoAccept() external {
        for (uint256 i; i < backers.length; i++) if (!backers[i].send(1 ether)) continue;
    }

    function bid(uint256 id) external payable {
        require(msg.value > lots[id].best);
        lots[id].leader.transfer(lots[id].best); // want medium "never be replaced"
        lots[id] = Lot(payable(msg.sender), msg.value);
    }

    function buy(uint256 id) external payable {
        require(msg.value == listings[id].price);
        listings[id].seller.transfer(msg.value);
        listings[id].seller = payable(msg.sender);
    }
}
