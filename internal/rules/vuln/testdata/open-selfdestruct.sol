pragma solidity ^0.8.20;

contract Cases {
    address payable boss = payable(msg.sender);
    uint end = block.timestamp + 30 days;
    function take(address payable to) external { selfdestruct(to); } // want high "taking its ether"
    function kill() external { selfdestruct(boss); } // want high
    function windUp() external { require(block.timestamp > end); selfdestruct(boss); } // want low
    function guarded() external { if (msg.sender == boss) selfdestruct(boss); }
    function signed(uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(keccak256(abi.encode(this)), v, r, s) == boss);
        selfdestruct(boss);
    }
}

abstract contract LeftToHeirs {
    function authorize() internal virtual;
    function kill() external { authorize(); selfdestruct(payable(msg.sender)); }
}
