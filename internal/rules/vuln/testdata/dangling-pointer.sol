pragma solidity ^0.4.24;

contract Cases {
    struct Entry { address who; }
    address boss;
    mapping(uint => Entry) entries;
    function at(uint id) internal view returns (Entry storage entry) { entry = entries[id]; }
    function unset() public {
        Entry entry; // want high
        entry.who = msg.sender;
    }
    function unsetArray() public {
        uint[] storage list; // want high
        list.push(1);
    }
    function setLater(uint id) public { Entry entry; entry = entries[id]; entry.who = msg.sender; }
    function returnedPointer(uint id) public { at(id).who = msg.sender; }
}
