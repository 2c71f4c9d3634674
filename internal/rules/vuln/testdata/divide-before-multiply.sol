pragma solidity ^0.8.20;

contract Cases {
    uint total;
    uint start;
    uint out;
    function join(uint amount) external { total += amount; }
    function share(uint amount) external { out = amount / total * 100; } // want medium "ratio"
    function worth(uint amount, uint price) external { out = amount / 1e18 * price; } // want low
    function fee(uint amount) external { out = amount / 100 * 3; } // want info

    function rightOrder(uint amount) external { out = amount * 100 / total; }
    function toMultiple(uint amount, uint step) external { out = amount / step * step; }
    function wholeDays(uint rate) external { out = (block.timestamp - start) / 1 days * rate; }
    function scaledFirst(uint amount, uint rate) external { out = amount * 1e18 / total * rate; }
    function overwritten(uint amount) external { uint part = amount / total; part = amount; out = part * 100; }
}
