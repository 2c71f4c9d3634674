pragma solidity ^0.8.20;

contract Cases {
    address signer = msg.sender;
    mapping(uint => address) holder;
    mapping(address => uint) spent;
    function byRecord(uint id, bytes32 hash, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(hash, v, r, s) == holder[id]); // want medium "empty entry of holder"
        holder[id] = msg.sender;
    }
    function byArgument(address from, bytes32 hash, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(hash, v, r, s) == from); // want low
        spent[from]++;
    }
    function argumentChecked(address from, bytes32 hash, uint8 v, bytes32 r, bytes32 s) external {
        require(from != address(0) && ecrecover(hash, v, r, s) == from);
        spent[from]++;
    }
    function fixedSigner(bytes32 hash, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(hash, v, r, s) == signer);
        spent[msg.sender]++;
    }
}
