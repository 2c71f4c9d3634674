pragma solidity ^0.8.20;

interface IFeed { function price() external view returns (uint); }

contract Cases {
    address boss = msg.sender;
    IFeed feed; // want medium "calls address zero"
    uint scale; // want medium "divides by zero"
    uint discount;
    IFeed optional;
    IFeed later;
    function setLater(IFeed next) external { later = next; }
    function quote() external view returns (uint) { return feed.price() + later.price(); }
    function part(uint n) external view returns (uint) { return n / scale - discount; }
    function extra() external view returns (uint) { return address(optional) == address(0) ? 0 : optional.price(); }
}
