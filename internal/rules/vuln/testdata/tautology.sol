pragma solidity ^0.7.0;

contract Cases {
    uint[] all;
    function f(uint a, uint b, uint8 small, int signed) external {
        require(a - b >= 0); // want medium "wraps"
        for (uint i = all.length - 1; i >= 0; i--) all[i] = 0; // want medium "loop"
        for (uint8 i = 0; i < 300; i++) all.push(i); // want medium "loop"
        require(all[a] == all[a]); // want low "both sides"
        require(0 <= a); // want info "always true"
        require(a > 0 && signed >= 0 && small < 255 && all[a] == all[b]);
    }
}
