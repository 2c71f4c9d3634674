pragma solidity ^0.8.20;

interface IToken {
    function burn(uint256) external;
    function owner() external view returns (address);
}
contract Proxy {
    address public owner;
    function collate_propagate_storage(bytes16) external {} // want high "burn(uint256)"
    fallback() external { (bool ok, ) = address(9).delegatecall(msg.data); require(ok); }
}
contract NoProxy {
    function collate_propagate_storage(bytes16) external {}
}
