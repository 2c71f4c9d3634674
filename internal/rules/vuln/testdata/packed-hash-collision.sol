pragma solidity ^0.8.20;

contract Cases {
    string prefix;
    function f(address[] calldata admins, address[] calldata users, string calldata a, string calldata b) external view returns (bytes32 h) {
        h = keccak256(abi.encodePacked(admins, users)); // want medium
        h = keccak256(abi.encodePacked(a, b)); // want low
        h = keccak256(abi.encodePacked(prefix, a));
        h = keccak256(abi.encodePacked(a, h, b));
        h = keccak256(abi.encode(a, b));
        bytes memory text = abi.encodePacked(a, b);
    }
}
