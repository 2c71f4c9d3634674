pragma solidity ^0.8.20;

contract Cases {
    struct Signature { uint8 v; bytes32 r; bytes32 s; }
    address signer = msg.sender;
    mapping(address => uint) nonces;
    mapping(address => uint) credit;
    mapping(bytes32 => bool) used;
    function recover(bytes32 hash, Signature calldata sig) internal pure returns (address) {
        return ecrecover(keccak256(abi.encodePacked("\x19Ethereum Signed Message:\n32", hash)), sig.v, sig.r, sig.s);
    }

    function noNonce(uint amount, Signature calldata sig) external {
        require(recover(keccak256(abi.encode(this, msg.sender, amount)), sig) == signer); // want medium "again and again"
        credit[msg.sender] += amount;
    }
    function anyHash(bytes32 hash, uint amount, Signature calldata sig) external {
        require(recover(hash, sig) == signer); // want high "supplies the signed hash"
        credit[msg.sender] += amount;
    }
    function keyedBySignature(uint amount, Signature calldata sig) external {
        require(!used[sig.s]);
        used[sig.s] = true;
        require(recover(keccak256(abi.encode(this, msg.sender, amount)), sig) == signer); // want medium "twin"
        credit[msg.sender] += amount;
    }
    function noDomain(uint amount, Signature calldata sig) external {
        require(recover(keccak256(abi.encode(msg.sender, amount, nonces[msg.sender]++)), sig) == signer); // want low "other deployment"
        credit[msg.sender] += amount;
    }

    function withNonce(uint amount, Signature calldata sig) external {
        require(recover(keccak256(abi.encode(this, block.chainid, msg.sender, amount, nonces[msg.sender]++)), sig) == signer);
        credit[msg.sender] += amount;
    }
    function keyedByHash(bytes32 hash, uint amount, Signature calldata sig) external {
        require(hash == keccak256(abi.encode(this, msg.sender, amount)) && !used[hash]);
        used[hash] = true;
        require(recover(hash, sig) == signer);
        credit[msg.sender] += amount;
    }
}
