pragma solidity ^0.8.20;

contract Cases {
    uint calls;
    function forward() internal {
        assembly {
            switch delegatecall(gas(), 9, 0, 0, 0, 0)
            case 0 { revert(0, 0) }
            default { return(0, 0) }
        }
    }
    function countsAfter() external {
        forward(); // want medium "never runs"
        calls++;
    }
    fallback() external { calls++; forward(); }
}
