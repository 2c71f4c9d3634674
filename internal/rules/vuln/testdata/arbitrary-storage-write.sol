pragma solidity ^0.5.0;

contract Cases {
    uint[] cells;
    function resize(uint size) external { cells.length = size; } // want high "any number"
    function drop() external { require(cells.length >= 0); cells.length--; } // want high "below zero"
    function poke(uint slot, uint word) external { assembly { sstore(slot, word) } } // want high "slot of their choice"

    function bounded(uint size) external { require(size <= 100); cells.length = size; }
    function checkedDrop() external { require(cells.length > 0); cells.length--; }
    function pop() external { cells.pop(); }
    function replace(uint[] calldata next) external { cells = next; }
}
